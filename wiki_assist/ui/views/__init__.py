"""Draws the screen from a tab's state. Each view fills some of the page's regions."""
