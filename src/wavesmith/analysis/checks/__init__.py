"""`check` on whole code objects: what the passes need, put into words, and the checks of descriptors."""
