"""Sentences, words, dates and names."""
