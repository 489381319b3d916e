"""`python -m wavesmith`."""

import sys

from wavesmith.cli import start

sys.exit(start())
