"""`python -m wavesmith`."""

from wavesmith.cli import start

start()
