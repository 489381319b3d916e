"""Graphs of blocks that no structured source gives: any block may branch to any other."""

import random

import pytest

import wavesmith
from tests.compiler.snippets import Snippet, assert_gives, host_answers

GRAPHS = 12


def tangle(seed):
    """Each block mixes a lane's own value and a shared one, and branches on either. A count ends the walk."""
    rng = random.Random(seed)
    count = rng.randint(2, 7)
    edges = {"entry": rng.sample(range(count), 2)} | {
        f"go{n}": rng.sample(range(count), 2) for n in range(count)
    }
    lines = ["%x.entry = add T %a, 0; %u.entry = add T 0, 5; %n.entry = add T 0, 0"]
    lines += [f"%p = trunc T %b to i1; br i1 %p, label %b{edges['entry'][0]}, label %b{edges['entry'][1]}"]
    for n in range(count):
        sources = [source for source, targets in edges.items() if n in targets]
        lines.append(f"b{n}:")
        for name in "xun":
            ways = ", ".join(f"[%{name}.{source}, %{source}]" for source in sources)
            lines.append(f"%{name}{n} = " + (f"phi T {ways}" if ways else "add T 0, 0"))
        lines += [
            f"%m{n} = mul T %x{n}, {2 * rng.getrandbits(20) + 1}; %h{n} = lshr T %m{n}, 7",
            f"%x.go{n} = add T %h{n}, %u{n}; %u.go{n} = mul T %u{n}, {2 * n + 3}; %n.go{n} = add T %n{n}, 1",
            f"%e{n} = icmp ugt T %n{n}, {rng.randint(2, 9)}; br i1 %e{n}, label %end, label %go{n}",
            f"go{n}:; %t{n} = and T %{rng.choice('xu')}.go{n}, 4; %p{n} = icmp eq T %t{n}, 0",
            f"br i1 %p{n}, label %b{edges[f'go{n}'][0]}, label %b{edges[f'go{n}'][1]}",
        ]
    lines.append("end:; %r = phi T " + ", ".join(f"[%x.go{n}, %b{n}]" for n in range(count)))
    return Snippet("i32", "; ".join(lines))


def check_tangles(gpu, seeds):
    snippets = list(map(tangle, seeds))
    for snippet, expected in zip(snippets, host_answers(snippets), strict=True):
        for is_uniform in (False, True):
            code = wavesmith.compile(snippet.kernel(is_uniform=is_uniform), gpu, verify_each=True)
            assert_gives(snippet, code.kernels["snippet"], expected, is_uniform)


@pytest.mark.parametrize(("gpu", "first"), [("gfx900", 0), ("gfx1100", GRAPHS)])
def test_tangled_graphs(gpu, first):
    check_tangles(gpu, range(first, first + GRAPHS))
