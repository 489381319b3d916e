"""Turns every node into ones that the selector has patterns for."""
