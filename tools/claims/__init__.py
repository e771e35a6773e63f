"""The outside side of the default preset: claims, the passages that bear on them, and what those passages say."""
