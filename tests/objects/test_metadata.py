"""Metadata as YAML: the quick reader agrees with PyYAML, and what is written reads back."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.references import ROOT
from wavesmith.objects import metadata
from wavesmith.objects.metadata import yaml_reader
from wavesmith.objects.metadata.plain_yaml import read_plain
from wavesmith.objects.metadata.scalars import Scalars
from wavesmith.objects.metadata.yaml_writer import Writer

KEYS = st.sampled_from([".name", ".size", ".args", "amdhsa.version", ".a"])
WORDS = [
    "1",
    "010",
    "0x1f",
    "n",
    "true",
    "1.5",
    "a b",
    "'5'",
    '"x: y"',
    "float*",
    "a:b",
    "a:",
    "-1",
    "''",
    "...",
]
VALUES = [
    *WORDS,
    "",
    "",
    "",
    "[1, 2]",
    "[ ]",
    "[1,]",
    "{.size: 1, .a: 'b'}",
    "{.a: 1, .a: 2}",
    "!str 5",
    "x # y",
]
LINES = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "", "  ", "  ", "    ", " "]),
    st.sampled_from(["", "", "- ", "-   "]),
    st.just("") | KEYS.map("{}: ".format) | KEYS.map("{}: ".format) | KEYS.map("{}:".format),
    st.sampled_from(VALUES),
)
SCALARS = (
    st.integers(-(1 << 63), (1 << 64) - 1) | st.booleans() | st.sampled_from(WORDS) | st.text(max_size=8)
)
DOCUMENTS = st.dictionaries(
    KEYS.filter(lambda key: key != ".name"),
    st.recursive(
        SCALARS,
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from([".a", ".b"]), inner),
        max_leaves=8,
    ),
    min_size=1,
).map(metadata.in_order)


def quickly(lines):
    return read_plain(lines, Scalars().under)


def assert_agrees_with_pyyaml(lines):
    if (document := quickly(lines)) is not None:
        assert metadata.pack(document) == metadata.pack(yaml_reader.build("\n".join(lines)))


@settings(max_examples=600)
@given(st.lists(LINES, max_size=5))
def test_the_quick_reader_agrees_or_declines(lines):
    assert_agrees_with_pyyaml(lines)
    assert_agrees_with_pyyaml([".top:", *lines])


@settings(max_examples=150)
@given(DOCUMENTS)
def test_what_is_written_reads_back(document):
    text = Writer().write(document)
    assert metadata.pack(yaml_reader.build(text)) == metadata.pack(document)
    assert_agrees_with_pyyaml(text.split("\n"))


def test_ordinary_metadata_takes_the_quick_way():
    block = (ROOT / "examples/saxpy.s").read_text().split(".amdgpu_metadata")[1].partition(".end_")[0]
    assert quickly(block.split("\n"))["amdhsa.kernels"][0][".args"][3][".name"] == "n"
    assert_agrees_with_pyyaml(block.split("\n"))
