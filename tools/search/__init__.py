"""Sources of evidence, each one file behind `SearchSource`."""
