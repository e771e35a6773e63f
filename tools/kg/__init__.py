"""ComplEx knowledge graphs: import, training, linking and scoring."""
