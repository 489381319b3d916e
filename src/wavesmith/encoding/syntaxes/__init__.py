"""The operand syntaxes that the description may name, each a codec between text and a value."""

from __future__ import annotations

import importlib

from wavesmith.diagnostics import DescriptionError, did_you_mean
from wavesmith.encoding.syntaxes.base import Refusal, Syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.isa import Entry, Tables

__all__ = ["Refusal", "Syntax", "syntax_of"]

# By `ParserMethod`. A module is imported when an instruction first needs it.
_SYNTAXES = {
    "register": "registers.RegisterOperand",
    "literal": "registers.TrailingLiteral",
    "sdwa_result": "registers.SDWAResult",
    "dual_result": "registers.DualResult",
    "word": "modifiers.Word",
    "hidden": "modifiers.Hidden",
    "integer": "modifiers.Integer",
    "branch": "modifiers.Branch",
    "named_bit": "modifiers.NamedBit",
    "enumeration": "modifiers.Enumeration",
    "array": "modifiers.Array",
    "selection": "modifiers.Selection",
    "counters": "counters.Counters",
    "hardware_register": "control.HardwareRegister",
    "message": "control.Message",
    "flag_list": "control.FlagList",
    "version": "control.Version",
    "temporal_hint": "memory.TemporalHint",
    "swizzle": "memory.Swizzle",
    "buffer_format": "memory.BufferFormat",
    "image_address": "images.ImageAddress",
    "attribute": "graphics.Attribute",
    "export_target": "graphics.ExportTarget",
    "export_source": "graphics.ExportSource",
}


def syntax_of(operand: Entry, tables: Tables) -> Syntax:
    method = operand["ParserMatchClass"]["ParserMethod"]
    if method not in _SYNTAXES:
        raise DescriptionError(f"there is no operand parser `{method}`{did_you_mean(method, _SYNTAXES)}")
    module, _, name = _SYNTAXES[method].partition(".")
    syntax: Syntax = getattr(importlib.import_module(f"{__name__}.{module}"), name)(operand, tables)
    return syntax
