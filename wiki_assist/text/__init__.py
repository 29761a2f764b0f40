"""Strings only: words, years, sentences, style rules and rarity."""
