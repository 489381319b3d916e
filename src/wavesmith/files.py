"""Reading an input, writing files so that a failed run leaves the old one, and the place of the cache."""

from __future__ import annotations

import os
import stat
import sys
from contextlib import contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import BinaryIO


# Larger files are mapped, which takes neither time nor memory. But a mapped file must not be cut short while
# it is in use, so programs, which may keep a code object for long, get copies of more files than commands.
_LARGEST_COPIED, _LARGEST_COPIED_BY_COMMANDS = 1 << 24, 1 << 20


def read_input(path: str) -> tuple[str, memoryview]:
    """For a command's argument: its name in messages, and its contents. `-` is standard input."""
    if path == "-":
        return "<stdin>", memoryview(sys.stdin.buffer.read())
    return path, read_file(path, _LARGEST_COPIED_BY_COMMANDS)


def read_file(path: str | os.PathLike[str], largest_copied: int = _LARGEST_COPIED) -> memoryview:
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size <= largest_copied:
            return memoryview(file.read())
        import mmap

        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def write_atomically(path: str | os.PathLike[str], chunks: Iterable[bytes | bytearray | memoryview]) -> None:
    """Replace the file with `chunks`, or leave it as it was."""
    with replacing(path) as file:
        file.writelines(chunks)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if all goes well. Devices and pipes are written directly."""
    old_mode = os.stat(path).st_mode if os.path.exists(path) else None
    if old_mode is not None and not stat.S_ISREG(old_mode):
        with open(path, "wb") as device:
            yield device
        return
    final = os.path.realpath(path)
    partial = os.path.join(os.path.dirname(final), f".wavesmith-{os.urandom(6).hex()}.tmp")
    try:
        with open(partial, "xb") as file:
            yield file
        if old_mode is not None:
            os.chmod(partial, stat.S_IMODE(old_mode))
        os.replace(partial, final)
    except OSError as error:
        if error.filename in (None, partial):
            error.filename = os.fspath(path)
        raise
    finally:
        if os.path.exists(partial):
            os.unlink(partial)


def cache_directory() -> str:
    """`WAVESMITH_CACHE`, or the user's cache folder. It may be missing or read-only."""
    if chosen := os.environ.get("WAVESMITH_CACHE"):
        return chosen
    import platformdirs

    return platformdirs.user_cache_dir("wavesmith")
