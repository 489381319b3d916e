"""Pausing the cycle collector, for jobs that keep nearly all that they make."""

from __future__ import annotations

import gc
from contextlib import contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MANY_OBJECTS = 100_000


@contextmanager
def paused(*, is_kept: bool = False) -> Iterator[None]:
    """Pauses may nest, and a collector that the caller has turned off stays off.

    `is_kept` says that what the job makes stays in use afterwards, and need not be scanned then either.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            if is_kept:
                _age_new_objects()
            gc.enable()


def _age_new_objects() -> None:
    """Move them to the oldest generation, or the collector would scan them all twice on their way there."""
    if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()
