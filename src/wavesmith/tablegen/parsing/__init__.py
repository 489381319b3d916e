"""From text to a syntax tree: `lexer` gives the tokens, and `parser` the statements of `syntax`."""
