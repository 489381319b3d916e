"""What a step reads and changes: registers, the mode and memory. It knows nothing of instructions."""
