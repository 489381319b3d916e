"""The generic machine IR: typed SSA values, before any instruction of a GPU is chosen."""
