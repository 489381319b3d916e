"""The directives, by name. Each is a function of the assembly and the text after the name.

`.prefix_*` answers for every name with that prefix which has no entry of its own.
"""

from __future__ import annotations

from wavesmith.assembler.directives import attributes, conditions, control, data, kernels, layout, metadata

DIRECTIVES = {
    name: directive
    for topic in (control, conditions, data, layout, attributes, kernels, metadata)
    for name, directive in topic.DIRECTIVES.items()
}
