"""Finds what is wrong with an article's images."""
