"""The first paper's comparison models."""
