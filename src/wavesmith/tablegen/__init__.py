"""The TableGen language: from `.td` text to records. Knows nothing of GPUs.

records = tablegen.load("Target.td", include_dirs=["include"])
for instruction in records.instances("Instruction"):
    print(instruction.name, instruction["AsmString"])
"""

from wavesmith.diagnostics import TableGenError
from wavesmith.tablegen.loading import load, loads
from wavesmith.tablegen.records import BitRef, Bits, Dag, Record, Records, Unresolved

__all__ = ["BitRef", "Bits", "Dag", "Record", "Records", "TableGenError", "Unresolved", "load", "loads"]
