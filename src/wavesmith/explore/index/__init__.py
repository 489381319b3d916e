"""What each name in the source means. `recorder` watches an evaluation, `layout` turns what it saw into plain
data for the cache, and `lookup` answers from that data in the terms of `outline`.
"""
