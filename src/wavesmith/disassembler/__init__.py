"""Whole code objects to text: a listing to read, or source that assembles back to the same bytes.

Nothing is imported here, so that a listing does not pay for what source needs.
"""
