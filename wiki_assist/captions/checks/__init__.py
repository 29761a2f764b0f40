"""Finds the faults of a proposed caption."""
