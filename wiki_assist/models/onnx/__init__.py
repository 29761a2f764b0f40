"""The CPU path: runs converted int8 graphs without importing torch or transformers."""
