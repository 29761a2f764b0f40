"""Proposes, checks and ranks captions, and queues the work."""
