"""Moved."""

from wiki_assist.vision.embedder import EmbeddingCache as EmbeddingCache
