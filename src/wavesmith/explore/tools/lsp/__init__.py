"""`td lsp`: a language server.

Only `protocol` and `positions` know the wire format, and only `worker` evaluates.
"""
