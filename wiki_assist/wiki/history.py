"""Moved."""

from wiki_assist.wiki.site import PastRevision, Wiki

__all__ = ["PastRevision", "revisions_since"]
revisions_since = Wiki.revisions_since
