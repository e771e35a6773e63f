"""Wiring, presets and the `Detector`."""
