"""The directives, by name. Each is a function of the assembly and the text after the name.

`.prefix_*` answers for every name with that prefix which has no entry of its own.
"""

from __future__ import annotations

from wavesmith.assembler.directives import attributes, control, data, kernels, layout

DIRECTIVES = (
    control.DIRECTIVES | data.DIRECTIVES | layout.DIRECTIVES | attributes.DIRECTIVES | kernels.DIRECTIVES
)
