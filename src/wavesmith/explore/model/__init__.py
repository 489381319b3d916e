"""An evaluated tree as the tools see it: its records, and the source that each value comes from."""
