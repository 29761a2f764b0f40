"""Runs networks, and knows nothing of captions: interfaces, manifests, beam search, weights."""
