"""The call to the demangler, and a process that makes it under a time limit. It imports nothing of ours."""

import signal
import sys

import pycxxfilt

# Real batches take a few milliseconds. The limit bounds memory too, as that grows only with the output.
MOST_SECONDS = 0.5


def unguarded(name: str) -> str:
    try:
        return pycxxfilt.demangle(name) or name
    except ValueError:
        return name


def serve() -> None:
    """Answers each line of names, which tabs separate, with such a line. The timer's signal is fatal."""
    for line in sys.stdin:
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        print("\t".join(map(unguarded, line.removesuffix("\n").split("\t"))), flush=True)


if __name__ == "__main__":
    serve()
