"""`td diff`: what really changed between two trees, and which edit caused it."""
