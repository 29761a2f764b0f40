"""Builds a model's input. Training and serving both come through here."""
