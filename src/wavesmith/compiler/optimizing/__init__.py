"""The passes that join, move and order generic nodes."""
