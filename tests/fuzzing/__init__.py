"""Damaged inputs for each parser. Each must work, or fail with one of our own errors.

A target is a module here with a `SUFFIX` for saved inputs, and `damaged(rng)`, which returns an input and a
function of no arguments that feeds it to Wavesmith. `tools/fuzz.py` runs them at length.
"""

import importlib

from wavesmith import WavesmithError

TARGETS = ("tablegen", "assembly", "ir", "elf", "bundles", "metadata", "kernels", "arrays")


def target(name):
    return importlib.import_module(f"{__name__}.{name}")


def outcome(feed):
    """`accepted` or `refused`. Any exception that gets out is a fault."""
    try:
        feed()
    except WavesmithError as error:
        assert error.report()
        return "refused"
    return "accepted"
