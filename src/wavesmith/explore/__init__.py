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
    from wavesmith.explore.comparison.report import diff as diff
    from wavesmith.explore.comparison.revisions import load_revision as load_revision
    from wavesmith.explore.instructions.table import instruction_table as instruction_table
    from wavesmith.explore.linting import lint as lint
    from wavesmith.explore.provenance import field_values as field_values
    from wavesmith.explore.provenance import history as history
    from wavesmith.explore.provenance import select as select
    from wavesmith.explore.provenance import trace as trace
    from wavesmith.explore.tree import Tree as Tree
    from wavesmith.explore.tree import UnknownNameError as UnknownNameError
    from wavesmith.explore.tree import load as load
    from wavesmith.explore.usage import references as references
    from wavesmith.explore.website import write_site as write_site

_HOMES = {
    "Tree": "tree",
    "UnknownNameError": "tree",
    "diff": "comparison.report",
    "field_values": "provenance",
    "history": "provenance",
    "instruction_table": "instructions.table",
    "lint": "linting",
    "load": "tree",
    "load_revision": "comparison.revisions",
    "references": "usage",
    "select": "provenance",
    "trace": "provenance",
    "write_site": "website",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
