"""Tools for people who edit `.td` files, for any tree.

tree = explore.load("AMDGPU.td", include_dirs=["llvm/include"])
for assignment in explore.history(tree, "V_PK_ADD_I16_gfx10", "Size").assignments:
    print(assignment.location, assignment.text, assignment.won)

Each tool is imported when it is first named, since a question to the cache takes less time than that.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wavesmith.explore.model.evaluated import Tree as Tree
    from wavesmith.explore.model.evaluated import UnknownNameError as UnknownNameError
    from wavesmith.explore.model.evaluated import load as load
    from wavesmith.explore.model.evaluated import load_revision as load_revision
    from wavesmith.explore.tools.diff.report import diff as diff
    from wavesmith.explore.tools.instr_info.table import instruction_table as instruction_table
    from wavesmith.explore.tools.lint import lint as lint
    from wavesmith.explore.tools.refs import references as references
    from wavesmith.explore.tools.show import field_values as field_values
    from wavesmith.explore.tools.show import history as history
    from wavesmith.explore.tools.show import select as select
    from wavesmith.explore.tools.show import trace as trace
    from wavesmith.explore.tools.site import write_site as write_site

_HOMES = {
    "Tree": "model.evaluated",
    "UnknownNameError": "model.evaluated",
    "diff": "tools.diff.report",
    "field_values": "tools.show",
    "history": "tools.show",
    "instruction_table": "tools.instr_info.table",
    "lint": "tools.lint",
    "load": "model.evaluated",
    "load_revision": "model.evaluated",
    "references": "tools.refs",
    "select": "tools.show",
    "trace": "tools.show",
    "write_site": "tools.site",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
