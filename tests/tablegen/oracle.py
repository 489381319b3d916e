"""Comparison of one input with llvm-tblgen-22."""

import difflib
import json
import re
import subprocess
from typing import NamedTuple

from tests.references import llvm_tool
from wavesmith import TableGenError
from wavesmith.tablegen.database import Request
from wavesmith.tablegen.loading import database_of, read_root
from wavesmith.tablegen.printing import joined
from wavesmith.tablegen.printing.json import json_parts
from wavesmith.tablegen.printing.text import text_parts


class Verdict(NamedTuple):
    """`outcome` is LLVM's: "accepted", "refused" or "crashed". `difference` is empty if we agree."""

    outcome: str
    difference: str = ""


def compare(path, include_dirs=(), defines=()):
    """Both print the same records and the same JSON, or both refuse at the same line."""
    include_dirs = [str(each) for each in include_dirs]
    command = [llvm_tool("llvm-tblgen"), str(path), "--no-warn-on-unused-template-args"]
    command += [f"-I{each}" for each in include_dirs] + [f"-D{each}" for each in defines]
    theirs = subprocess.run(command, capture_output=True)
    try:
        ours = database_of(
            Request(read_root(str(path)), ["", *include_dirs], list(defines), True), use_cache=False
        )
    except TableGenError as error:
        ours = error
    if theirs.returncode not in (0, 1):
        return Verdict("crashed")
    if theirs.returncode:
        return Verdict("refused", _refusal_difference(theirs.stderr.decode(errors="replace"), ours))
    if isinstance(ours, TableGenError):
        return Verdict("accepted", f"only we refuse it: {ours}")
    text = joined(text_parts(ours))
    if text != theirs.stdout:
        lines = [each.decode(errors="replace").splitlines() for each in (theirs.stdout, text)]
        return Verdict(
            "accepted", "\n".join(list(difflib.unified_diff(*lines, "llvm", "ours", n=0, lineterm=""))[:12])
        )
    their_json = subprocess.run([*command, "--dump-json"], capture_output=True, check=True).stdout
    our_json = joined(json_parts(ours))
    is_same = our_json == their_json or json.loads(our_json) == json.loads(their_json)
    return Verdict("accepted", "" if is_same else "the JSON differs")


def _refusal_difference(messages, ours):
    first = re.search(r"^(?:(.*):(\d+):\d+: )?error: .*", messages, re.MULTILINE)
    if not isinstance(ours, TableGenError):
        return f"only LLVM refuses it: {first[0] if first else messages}"
    place = ours.location and (ours.location.file, ours.location.line)
    if first and first[1] and place != (first[1], int(first[2])):
        return f"LLVM says {first[0]}\nwe say {ours.location}: {ours.message}"
    return ""


def macro_sets(path):
    """No macros, and each set that a `RUN:` line of one of LLVM's tests defines."""
    runs = [line for line in path.read_text(errors="replace").splitlines() if "RUN:" in line]
    return sorted({(), *(tuple(re.findall(r"-D ?(\S+)", line)) for line in runs)})
