"""Measurements; run from a clone."""
