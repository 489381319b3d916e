"""From allocated instructions to assembly source, with descriptors and metadata."""
