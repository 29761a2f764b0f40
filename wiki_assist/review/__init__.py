"""Entities, their support, and style checks."""
