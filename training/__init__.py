"""Training and evaluation; run from a clone."""
