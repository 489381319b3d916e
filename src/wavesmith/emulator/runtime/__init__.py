"""What the runtime does for a launch: it loads the code, lays out the arguments and starts the groups."""
