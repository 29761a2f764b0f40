"""Builds a large image index, on one machine or a Ray cluster; run from a clone."""
