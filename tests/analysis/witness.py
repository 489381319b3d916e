"""A second opinion on waits and spacing, from LLVM's text alone. It shares nothing with the checker.

It follows one operation at a time along every path, which is slow and plainly right.
"""

import re
from dataclasses import dataclass, field

_REGISTER = re.compile(r"\b([vsa])(?:(\d+)\b|\[(\d+):(\d+)\])")
_VECTOR_MEMORY = ("global_", "buffer_", "tbuffer_", "flat_", "scratch_", "image_")
_SEPARATE_COUNTERS = {"loadcnt": "vm", "dscnt": "lgkm", "kmcnt": "km"}


def registers(text):
    found = {name for name in ("vcc", "m0") if name in text}
    for file, single, first, last in _REGISTER.findall(text):
        found |= {f"{file}{number}" for number in range(int(single or first), int(single or last) + 1)}
    return found


@dataclass
class Line:
    text: str
    successors: list[int] = field(default_factory=list)

    def __post_init__(self):
        self.name, _, operands = self.text.partition(" ")
        self.used = registers(operands)
        is_atomic = "atomic" in self.name and re.search(r"\b(glc|sc0|th:TH_ATOMIC_\w*RETURN)\b", operands)
        is_load = re.search("load|read|_rtn|permute|swizzle", self.name) and not operands.endswith(" lds")
        self.stream = self._stream()
        self.loaded = registers(operands.split(",")[0]) if self.stream and (is_atomic or is_load) else set()
        self.addressed = registers(operands.partition(",")[2]) if self.loaded else self.used
        self.waits = self._waits(operands)
        self.states = 1 + int(operands, 0) if self.name == "s_nop" else 1

    def _stream(self):
        if self.name.startswith(_VECTOR_MEMORY):
            return "vm"
        if self.name.startswith(("s_load", "s_buffer_load")):
            return "scalar"
        return "lgkm" if self.name.startswith("ds_") else None

    def _waits(self, operands):
        if self.name == "s_waitcnt":
            return {name: int(count) for name, count in re.findall(r"(vm|lgkm)cnt\((\d+)\)", operands)}
        if self.name == "s_wait_loadcnt_dscnt":
            return {"vm": int(operands, 0) >> 8, "lgkm": int(operands, 0) & 0xFF}
        counter = _SEPARATE_COUNTERS.get(self.name.removeprefix("s_wait_"))
        return {counter: int(operands, 0)} if counter else {}


def _link(lines, target_of):
    for index, line in enumerate(lines):
        if not line.name.startswith(("s_branch", "s_endpgm", "s_setpc", "s_set_pc")) and index + 1 < len(
            lines
        ):
            line.successors.append(index + 1)
        if line.name.startswith(("s_branch", "s_cbranch")):
            line.successors.append(target_of(index))
    return lines


def from_assembly(texts):
    """From labels and instructions, one to a line."""
    lines, labels = [], {}
    for text in texts:
        if text.endswith(":"):
            labels[text[:-1]] = len(lines)
        else:
            lines.append(Line(text))
    return _link(lines, lambda index: labels[lines[index].text.split()[-1]])


def from_listing(listing):
    """From llvm-objdump's output: the lines, and the index of each address."""
    rows = re.findall(r"(?m)^\t(.*?)\s*// ([0-9A-F]+): (\w+)", listing)
    lines = [Line(text) for text, _, _ in rows]
    indexes = {int(address, 16): index for index, (_, address, _) in enumerate(rows)}

    def target_of(index):
        address, distance = int(rows[index][1], 16), int(rows[index][2][4:], 16)
        return indexes.get(address + 4 + 4 * ((distance ^ 0x8000) - 0x8000), index)

    return _link(lines, target_of), indexes


def early_uses(lines, start, generation):
    """The indexes of the instructions that may touch what the load at `start` has not delivered yet."""
    load = lines[start]
    counter = {"scalar": "km" if generation >= 12 else "lgkm"}.get(load.stream, load.stream)
    is_two_way = load.name.startswith("flat_") and generation >= 9
    is_ordered = load.stream != "scalar" and not (is_two_way and generation == 9)
    may_overwrite = is_ordered and not is_two_way and (generation < 12 or counter == "lgkm")
    for side in ("vm", "lgkm") if is_two_way else (counter,):
        pending = [(index, 0) for index in load.successors]
        seen = set(pending)
        while pending:
            index, newer = pending.pop()
            line = lines[index]
            if line.waits.get(side, 99) <= newer or line.name.startswith(("s_swappc", "s_swap_pc")):
                continue
            used = line.addressed if may_overwrite and line.stream == load.stream else line.used
            if used & load.loaded or line.name.startswith(("s_setpc", "s_set_pc")):
                yield index
            is_counted = line.stream == side and (side == "lgkm" or generation < 10 or line.loaded)
            is_counted = is_counted or (side == "lgkm" and is_two_way and line.name.startswith("flat_"))
            newer = min(64, newer + bool(is_ordered and is_counted))
            following = {(each, newer) for each in line.successors} - seen
            seen |= following
            pending += following


def races(lines, generation):
    """Whether any load's result may be touched too early."""
    return any(
        next(early_uses(lines, index, generation), None) is not None
        for index, line in enumerate(lines)
        if line.loaded
    )


def states_between(lines, first, second, most=32):
    """The fewest wait states on any path between two instructions."""
    distances = dict.fromkeys(lines[first].successors, 0)
    pending = list(distances)
    for index in pending:
        further = distances[index] + lines[index].states
        for successor in lines[index].successors:
            if further < distances.get(successor, most):
                distances[successor] = further
                pending.append(successor)
    return distances.get(second, most)
