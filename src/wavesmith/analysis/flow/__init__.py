"""From bytes to a graph of blocks. It knows nothing of waits or hazards."""
