"""What is known about one picture in one place, and where each name comes from."""
