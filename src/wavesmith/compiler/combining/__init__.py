"""The combiners, and the helpers that their rules name."""
