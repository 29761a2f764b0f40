"""Orders the proposed captions."""
