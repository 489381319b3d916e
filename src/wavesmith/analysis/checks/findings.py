"""What `check` reports."""

from __future__ import annotations

from wavesmith.diagnostics import Diagnostic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from wavesmith.diagnostics import Location
    from wavesmith.objects.elf import Section
    from wavesmith.objects.image import Image

# Beside these, each hazard of the description is a kind.
KINDS = frozenset(
    (
        *("missing-wait", "barrier-wait", "full-counter", "replayed-source"),
        *("missing-end", "bad-branch", "branch-offset", "invalid-instruction", "unknown-jump"),
        *("vgpr-count", "sgpr-count", "register-metadata", "lds-size", "scratch-size", "wave-size"),
        *("user-sgprs", "unset-register", "argument-range", "shift-amount", "metadata", "not-portable"),
    )
)


class Site:
    """An offset in a section, in a function that starts at `start`. `instruction` is the text there."""

    __slots__ = ("_image", "_offset", "_section", "_start", "function", "instruction")

    def __init__(
        self, image: Image, section: Section, function: str, start: int, offset: int, instruction: str
    ) -> None:
        self._image = image
        self._section = section
        self._start = start
        self._offset = offset
        self.function = function
        self.instruction = instruction

    @property
    def address(self) -> int:
        """As a listing shows it."""
        return self._section.address + self._offset

    @property
    def location(self) -> Location | None:
        """The source line, if the code was assembled here."""
        placed = self._in_source("", "note")
        return placed.location if placed else None

    def __str__(self) -> str:
        distance = self._offset - self._start
        within = f"{self.function}{distance:+#x}" if distance else self.function
        return f"{self._image.name}:{self.address:#x} <{within}>"

    def _in_source(self, message: str, severity: str) -> Diagnostic | None:
        source_map = self._image.source_map
        return source_map(self._section.name, self._offset, message, severity) if source_map else None

    def say(self, message: str, severity: str) -> str:
        if placed := self._in_source(message, severity):
            return str(placed)
        return f"{self}: {severity}: {message}" + (f"\n    {self.instruction}" if self.instruction else "")

    def as_json(self) -> dict[str, Any]:
        location = self.location
        file, line = (location.file, location.line) if location else (self._image.name, None)
        return {"file": file, "line": line, "address": self.address, "instruction": self.instruction or None}


class Finding:
    """One fault.

    `kind` is a short name such as `missing-wait`. An `error` goes wrong whenever its path is taken with the
    wrong timing; a `warning` depends on something that the code does not show. `insert` has the instructions
    to put before `site`, where that is the cure, and `cure` says it in words. `reference` names the manual.
    """

    __slots__ = ("cause", "cure", "insert", "kind", "message", "reference", "severity", "site")

    def __init__(
        self,
        kind: str,
        message: str,
        site: Site,
        cure: str = "",
        *,
        insert: list[str] | None = None,
        cause: Site | None = None,
        reference: str = "",
        severity: str = "error",
    ) -> None:
        self.kind = kind
        self.message = message
        self.site = site
        self.insert = list(insert or ())
        self.cure = cure or (f"insert {_listed(self.insert)} before it" if self.insert else "")
        self.cause = cause
        self.reference = reference
        self.severity = severity

    @property
    def kernel(self) -> str:
        return self.site.function

    @property
    def address(self) -> int:
        return self.site.address

    @property
    def line(self) -> int | None:
        location = self.site.location
        return location.line if location else None

    def __repr__(self) -> str:
        return f"<Finding {self.kind} at {self.site}: {self.message}>"

    def __str__(self) -> str:
        parts = [self.site.say(f"{self.message} [{self.kind}]", self.severity)]
        if self.cause:
            parts.append(self.cause.say("the cause is here", "note"))
        if self.cure:
            cure = f"{self.cure} ({self.reference})" if self.reference else self.cure
            parts.append(str(Diagnostic(cure, severity="cure")))
        return "\n".join(parts)

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "severity": self.severity,
            "message": self.message,
            "kernel": self.kernel,
            **self.site.as_json(),
            "cause": self.cause.as_json() if self.cause else None,
            "cure": self.cure,
            "insert": self.insert,
            "reference": self.reference or None,
        }


def _listed(instructions: list[str]) -> str:
    if len(instructions) > 2 and len(set(instructions)) == 1:
        return f"`{instructions[0]}` {len(instructions)} times"
    return " and ".join(f"`{each}`" for each in instructions)
