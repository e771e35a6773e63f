"""What any step may need while it runs: its journal, rate limits and retries."""
