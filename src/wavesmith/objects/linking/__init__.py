"""From a module to a loadable code object, and from that to what the loader puts in memory."""
