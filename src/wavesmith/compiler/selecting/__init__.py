"""The instruction selector, and the helpers that its patterns name."""
