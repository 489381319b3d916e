"""Where source comes from, before it is evaluated: root files, and revisions in git."""
