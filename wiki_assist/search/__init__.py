"""Finding images for a section: the index, live candidates, and their ranking."""
