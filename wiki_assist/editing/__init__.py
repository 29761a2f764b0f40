"""The pending edit, its attribution, and the session in which an editor builds it."""
