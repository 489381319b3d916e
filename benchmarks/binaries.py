"""Every job on code objects, on inputs of three sizes from a shipped library."""

import subprocess
from pathlib import Path

import wavesmith as api
from benchmarks import objects
from benchmarks.growth import GrowthTable
from benchmarks.measuring import call, commands, wavesmith

GPU = "gfx90a:xnack-"
_CODE_BYTES = (750, 275_000, 2_750_000)
_WARM_UP_BYTES = 5000
_BUNDLER = ["clang-offload-bundler-22", "--type=o"]
_HOST, _DEVICE = "host-x86_64-unknown-linux-gnu", f"hipv4-amdgcn-amd-amdhsa--{GPU}"


class Input:
    """One code object, as itself, as source and in a bundle."""

    def __init__(self, code, stem):
        self.title = f"{len(objects.pieces_of(code)):,} instructions"
        self.co, self.source, self.bundle = (Path(stem + suffix) for suffix in (".co", ".s", ".bundle"))
        code.save(self.co)
        self.source.write_text(objects.source_for_both(code))
        self.llvm_mc = [*objects.llvm_mc(code), self.source, "-o", "made.o"]
        subprocess.run(self.bundling(self.bundle), check=True)

    def bundling(self, output):
        inputs = ["--input=/dev/null", f"--input={self.co}"]
        return [*_BUNDLER, f"--targets={_HOST},{_DEVICE}", *inputs, f"--output={output}"]


def _llvm_mc(each):
    return commands(each.llvm_mc)


def _llvm_mc_and_lld(each):
    return commands(each.llvm_mc, ["ld.lld-22", "-shared", "made.o", "-o", "made.co"])


def _objdump(each):
    return commands(["llvm-objdump-22", "-d", each.co])


def _readelf(each):
    return commands(["llvm-readelf-22", "--notes", each.co])


def _unbundle(each):
    return commands(
        [*_BUNDLER, "--unbundle", f"--targets={_DEVICE}", f"--input={each.bundle}", "--output=made.co"]
    )


def _bundle(each):
    return commands(each.bundling("made.bundle"))


def run(library):
    codes = list(api.load_all(library, GPU))

    def nearest(size):
        return Input(min(codes, key=lambda code: abs(objects.code_bytes(code) - size)), f"object{size}")

    first = nearest(_WARM_UP_BYTES)
    add = GrowthTable("Code objects", list(map(nearest, _CODE_BYTES))).add
    add("`asm -c`", lambda it: wavesmith("asm", "-c", it.source, "-o", "made.o"), "llvm-mc", _llvm_mc)
    add("`asm`", lambda it: wavesmith("asm", it.source, "-o", "made.co"), "and ld.lld", _llvm_mc_and_lld)
    add("`disasm`", lambda it: wavesmith("disasm", it.co), "llvm-objdump", _objdump)
    add("`disasm --source`", lambda it: wavesmith("disasm", "--source", it.co), "llvm-objdump", _objdump)
    add("`check`", lambda it: wavesmith("check", it.co), "llvm-objdump", _objdump)
    add("`info`", lambda it: wavesmith("info", it.co), "llvm-readelf", _readelf)
    add(
        "`bundle extract`",
        lambda it: wavesmith("bundle", "extract", it.bundle, "-o", "made.co"),
        "clang-offload-bundler",
        _unbundle,
    )
    add(
        "`bundle replace`",
        lambda it: wavesmith("bundle", "replace", it.bundle, it.co, "-o", "made.bundle"),
        "clang-offload-bundler",
        _bundle,
    )
    add(
        "`assemble()`",
        lambda it: call("assemble", first.source, it.source),
        "llvm-mc and ld.lld",
        _llvm_mc_and_lld,
    )
    for title, name, peer_title, peer in [
        ("`encode()` on each", "encode", "llvm-mc", _llvm_mc),
        ("`decode()` on each", "decode", "llvm-objdump", _objdump),
        ("`listing()`", "listing", "llvm-objdump", _objdump),
        ("`source()`", "source", "llvm-objdump", _objdump),
        ("`check()`", "check", "llvm-objdump", _objdump),
        ("`load()`, with `kernels`", "load", "llvm-readelf", _readelf),
    ]:
        add(title, lambda it, name=name: call(name, first.co, it.co), peer_title, peer)
    add("`replace()`", lambda it: call("replace", first.bundle, it.bundle), "clang-offload-bundler", _bundle)
