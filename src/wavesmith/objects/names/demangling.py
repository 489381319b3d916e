"""Demangles C++ names that may have been crafted.

Each reference to an earlier part of a name can double its text, and the demangler can be neither limited
nor interrupted. So only names with few references are demangled here, and the others in a worker process.
"""

from __future__ import annotations

import atexit
import os
import re
import sys
from collections import defaultdict
from contextlib import suppress

import pycxxfilt

from wavesmith.diagnostics import ObjectError
from wavesmith.objects.names import worker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from subprocess import Popen

_LONGEST_NAME = 16384
_LONGEST_HARMLESS, _MOST_HARMLESS_REFERENCES = 512, 6
# A batch may expand to the allowance, and this many times its own length.
_NAMES_IN_A_BATCH, _ALLOWANCE, _GREATEST_RATIO = 256, 1 << 20, 100
_MOST_REMEMBERED = 1 << 15

_known: dict[str, str] = {}
# By the process that started them. A worker is taken out while it is in use, so that neither another
# thread nor the call after an interrupted one reads an answer that is not its own.
_idle: defaultdict[int, list[Popen[str]]] = defaultdict(list)


def demangle(name: str) -> str:
    """The name itself, if it is not mangled. Raises `ObjectError` for one that expands without measure."""
    return _known.get(name) or demangle_all([name])[name]


def demangle_all(names: Iterable[str]) -> dict[str, str]:
    """Much quicker than one at a time. The results are remembered for `demangle`."""
    results = {name: _known.get(name) or _here(name) for name in names}
    pending = [name for name, text in results.items() if name and not text]
    for start in range(0, len(pending), _NAMES_IN_A_BATCH):
        batch = pending[start : start + _NAMES_IN_A_BATCH]
        results.update(zip(batch, _in_worker(batch), strict=True))
    if len(_known) > _MOST_REMEMBERED:
        _known.clear()
    _known.update(results)
    return results


def _here(name: str) -> str:
    """Empty if it needs the worker. `J` starts a pack, which a single reference can repeat many times."""
    if not (name.startswith("_Z") and name.isascii() and name.isprintable() and len(name) <= _LONGEST_NAME):
        return name
    is_harmless = (
        len(name) <= _LONGEST_HARMLESS
        and "J" not in name
        and len(re.findall("[ST][0-9A-Z]*_", name)) <= _MOST_HARMLESS_REFERENCES
    )
    return worker.unguarded(name) if is_harmless else ""


def _in_worker(names: list[str]) -> list[str]:
    idle = _idle[os.getpid()]
    try:
        process = idle.pop()
    except IndexError:
        process = _start_worker()
    if process.poll() is not None:  # something killed it while it was idle
        _stop(process)
        process = _start_worker()
    assert process.stdin and process.stdout
    request = "\t".join(names)
    with suppress(BrokenPipeError):  # then there is no answer either
        print(request, file=process.stdin, flush=True)
    answer = process.stdout.readline(_ALLOWANCE + _GREATEST_RATIO * len(request))
    if not answer.endswith("\n"):
        _stop(process)
        worst = max(names, key=lambda name: name.count("_") / len(name))
        raise ObjectError(f"a C++ name expands too far to be demangled, probably `{worst[:60]}...`")
    idle.append(process)
    return answer.removesuffix("\n").split("\t")


def _start_worker() -> Popen[str]:
    """It ends when its input does. In a session of its own, it outlives a Ctrl-C that the caller handles."""
    from subprocess import DEVNULL, PIPE, Popen

    return Popen(
        [sys.executable, "-S", "-P", worker.__file__],
        env=os.environ | {"PYTHONPATH": os.path.dirname(pycxxfilt.__path__[0])},
        stdin=PIPE,
        stdout=PIPE,
        stderr=DEVNULL,
        text=True,
        start_new_session=True,
    )


def _stop(process: Popen[str]) -> None:
    with suppress(BrokenPipeError), process:
        process.kill()


@atexit.register
def _stop_idle_workers() -> None:
    for process in _idle.pop(os.getpid(), ()):
        _stop(process)
