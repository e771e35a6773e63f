"""The few-shot classifier of the default preset."""
