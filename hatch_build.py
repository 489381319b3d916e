"""Builds the frozen tables with the wheel, so that the first run after installation is fast."""

import os
import sys
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class FrozenTables(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, os.path.join(self.root, "src"))
        from wavesmith.isa.cache import PREBUILT, prebuild

        if version == "editable":
            prebuild()
            return
        self._folder = tempfile.TemporaryDirectory()
        built = os.path.join(self._folder.name, "tables.bin")
        prebuild(built)
        build_data["force_include"][built] = os.path.relpath(PREBUILT, sys.path[0])
