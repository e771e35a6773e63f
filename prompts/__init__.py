"""The prompt files, and the reply format that goes with each."""
