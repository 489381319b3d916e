"""Machine instructions: what the GPU offers, registers for them, and the kernel that they make."""
