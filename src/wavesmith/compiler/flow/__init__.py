"""The shape of control flow: its order, its loops, and where the lanes of a wave part and meet."""
