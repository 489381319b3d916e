"""Where a command's output goes, and on how many cores it is made."""

from __future__ import annotations

import os
import sys
from contextlib import contextmanager, suppress

from wavesmith import cores
from wavesmith.files import replacing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from collections.abc import Callable, Iterator
    from typing import BinaryIO, NoReturn


@contextmanager
def opened(path: str | None) -> Iterator[BinaryIO]:
    """Standard output for None or `-`."""
    if path in (None, "-"):
        yield sys.stdout.buffer
    else:
        with replacing(path) as file:
            yield file


def refuse_to_replace(source: str | None, output: str | None, refuse: Callable[[str], NoReturn]) -> None:
    """Also where they are one file under two names, or the source is `-` and comes from the output."""
    if source and output and output != "-" and os.path.isfile(output):
        with suppress(OSError):
            if os.path.samestat(os.stat(0 if source == "-" else source), os.stat(output)):
                refuse(f"the output would replace the input {output}")


def add_jobs_option(parser: ArgumentParser) -> None:
    parser.add_argument("-j", "--jobs", metavar="N", type=int, help="the most cores to use; default: all")


def cores_for(arguments: Namespace) -> int:
    if arguments.jobs is not None and arguments.jobs < 1:
        arguments.refuse("--jobs must be 1 or more")
    usable = cores.usable()
    return min(usable, arguments.jobs or usable)
