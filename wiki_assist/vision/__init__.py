"""Image decoding and the image-text encoder."""
