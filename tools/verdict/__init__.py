"""The one place where findings, and the two sides, become a verdict."""
