"""What the GPU offers, and machine instructions over virtual registers."""
