"""Proposes captions: the model's drafts, people's words and shorter wordings."""
