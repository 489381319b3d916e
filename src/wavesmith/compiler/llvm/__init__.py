"""Reads LLVM's textual IR, and translates each kernel, with its calls inlined, to the generic machine IR."""
