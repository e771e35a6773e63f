"""Earlier fact-checks: their archive, which of them cover an item, and what their ratings mean."""
