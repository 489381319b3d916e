"""Large code objects for the benchmarks, and the source that both assemblers are given for each."""

import random
import re
from itertools import islice

import wavesmith
from tests.kernels import clang

LARGE = 250_000
_STATEMENTS = [
    "f{a} = f{b} * f{c} + f{a};",
    "f{a} = __builtin_fmaxf(f{b}, f{c}) - {number}.5f;",
    "f{a} += x[i + {number}];",
    "f{a} = f{b} > f{c} ? f{a} : (float) n{b};",
    "n{a} = n{b} * {number} + (n{c} >> 3);",
    "n{a} ^= m[n{b} & 1023];",
    "if (n{b} > {number}) {{ x[n{c}] = f{a}; n{a} += size; }}",
    "for (int j = 0; j < size; j++) f{a} += x[j + n{b}] * f{c};",
    "f{a} /= f{b};",
]


def pieces_of(code):
    return code.gpu.decoder.split(bytes(code.section(".text").data)) if code.section(".text") else []


def code_bytes(code):
    return sum(each.size for each in code.kernel_entries)


def llvm_mc(code):
    """The command that assembles for this object's GPU, as far as its files."""
    features = [f"-mattr={'-+'[is_on]}{name}" for name, is_on in code.target_id.settings.items()]
    return ["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-filetype=obj", f"-mcpu={code.gpu.name}", *features]


def largest(library, gpu, count):
    """The objects of a library that have the most code, if that is enough."""
    objects = sorted(wavesmith.load_all(library, gpu), key=code_bytes, reverse=True)
    return [code for code in objects[:count] if len(pieces_of(code)) >= LARGE]


def _from_pieces(pieces, gpu):
    """One function. Branches keep their numbers."""
    text = "".join(f"\t{gpu.decoder.text(piece)}\n" for piece in pieces)
    return wavesmith.assemble(f"all:\n{text}", gpu.name)


def _assembles(piece, gpu):
    try:
        return gpu.encode(gpu.decoder.text(piece) or "?") == piece
    except wavesmith.AssemblyError:
        return False


def never_repeating(objects):
    """The first use of each instruction in some objects of one GPU."""
    distinct = {}
    for code in objects:
        distinct |= dict.fromkeys(pieces_of(code))
        if len(distinct) > LARGE * 1.05:
            break
    return _from_pieces(islice((piece for piece in distinct if _assembles(piece, code.gpu)), LARGE), code.gpu)


def joined(objects):
    """The code of as many small objects of one GPU as it takes."""
    pieces = []
    for code in objects:
        pieces += [piece for piece in pieces_of(code) if _assembles(piece, code.gpu)]
        if len(pieces) >= LARGE:
            break
    return _from_pieces(pieces, code.gpu)


def compiled(gpu):
    """Random OpenCL kernels, for GPUs that no shipped library at hand has code for. They repeat little."""
    rng = random.Random(0)
    kernels = []
    for index in range(420):
        body = [
            rng.choice(_STATEMENTS).format(
                number=rng.randrange(64), **{name: rng.randrange(8) for name in "abc"}
            )
            for _ in range(90)
        ]
        start = "".join(f"float f{each} = x[i + {each}]; int n{each} = m[i + {each}];" for each in range(8))
        end = "".join(f"x[i + {each}] = f{each}; m[i + {each}] = n{each};" for each in range(8))
        head = f"kernel void k{index}(global float *x, global int *m, int size)"
        kernels.append(
            f"{head} {{ int i = __builtin_amdgcn_workitem_id_x(); {start} {' '.join(body)} {end} }}"
        )
    options = f"-x cl -target amdgcn-amd-amdhsa -mcpu={gpu} -nogpulib -O2 -c"
    return wavesmith.load(clang("\n".join(kernels), options.split())).linked()


def source_for_both(code):
    """Without the one directive that llvm-mc lacks, which only sets reserved bits of a descriptor."""
    return re.sub(r".*\.wavesmith_bits.*\n", "", code.source())


def instructions_only(source):
    """Labels and instructions, with no symbols of other sections."""
    text = source[source.index("\t.text") :].partition("\t.section")[0].partition("\t.amdgpu_metadata")[0]
    return re.sub(r"\S+@rel32@\w+\S*", "0x12345678", text)
