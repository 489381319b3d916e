"""Registers for machine instructions: operands that fit, lifetimes, places and spills."""
