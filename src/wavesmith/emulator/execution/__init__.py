"""Which waves run next, and the step at each address. It never knows what a step does."""
