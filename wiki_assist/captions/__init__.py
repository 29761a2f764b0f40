"""Model inputs, T5++, decoding and ranking, and the trained weights."""
