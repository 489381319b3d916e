"""`td lsp`: a language server. Only `protocol` knows the wire format, and only `worker` evaluates."""
