"""A table of jobs, each beside its peer on a small, a usual and a ten times larger input."""

from functools import cache, partial

from benchmarks.measuring import best, print_row, print_table, speed


class GrowthTable:
    """Each input has a `title`. A job is a function from an input to its cost."""

    def __init__(self, title, inputs):
        self._inputs = inputs
        print_table(title, "Job", "Peer", *(each.title for each in inputs), "Memory")

    def add(self, title, ours, peer_title, peer):
        cells, megabytes = [], []
        for each in self._inputs:
            theirs, own = best(partial(peer, each), partial(ours, each))
            cells.append(f"{own.time}, {speed(theirs, own)}" if theirs else own.time)
            megabytes.append(f"{own.megabytes:,.0f}")
        print_row(title, peer_title, *cells, f"{', '.join(megabytes)} MB")


def once(peer):
    """For a peer that takes long, and that several jobs have."""
    return cache(lambda each: best(partial(peer, each))[0])
