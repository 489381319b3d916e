"""The steps that reach memory, and how each kind of instruction forms its addresses."""
