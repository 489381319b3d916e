"""What must be inserted where in a graph. Each pass goes on as if its cures were there.

A pass never knows whether `check` or the compiler is asking.
"""
