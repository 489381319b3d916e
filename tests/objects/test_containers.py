"""Code objects in bundles and libraries: finding, choosing and replacing them."""

import struct

import pytest

import wavesmith
from tests.fuzzing import bundles
from tests.objects.samples import bundle_id, bundled, bundler, saxpy
from tests.references import rocrand

KINDS = {"plain": ([], 3), "zstd 2": (["--compress"], 2), "zstd 3": (["--compress"], 3)}


@pytest.fixture(scope="module")
def objects():
    return [saxpy("gfx90a:xnack+"), saxpy("gfx90a:xnack-"), saxpy("gfx942")]


def deflated(plain, version, claimed=None):
    """LLVM's tool prefers zstd, so bundles with zlib are put together here."""
    packed = bundles.compressed(plain, version)
    return packed[:16] + struct.pack("<Q", claimed) + packed[24:] if claimed else packed


@pytest.mark.parametrize("kind", KINDS)
def test_bundles_are_read_and_llvm_reads_what_is_replaced(kind, objects, tmp_path):
    options, version = KINDS[kind]
    data = bundled(tmp_path, objects, *options, version=version)
    assert data.startswith(b"CCOB") == bool(options)
    assert list(map(bytes, wavesmith.load_all(data))) == list(map(bytes, objects))

    new = saxpy("gfx90a:xnack-", padding=9000)
    wavesmith.replace(data, new, tmp_path / "new")
    for expected in objects[0], new, objects[2]:
        files = f"--input={tmp_path / 'new'}", f"--output={tmp_path / 'out'}"
        bundler("--unbundle", f"--targets={bundle_id(expected)}", *files)
        assert (tmp_path / "out").read_bytes() == bytes(expected)


def test_concatenated_bundles_of_every_kind(objects, tmp_path):
    plain = bundled(tmp_path, objects)
    other = bundled(tmp_path, [saxpy(name="other")], "--compress")
    data = deflated(plain, 1) + other + bytes(77) + deflated(plain, 3) + plain
    assert len(list(wavesmith.load_all(data, "gfx942"))) == 4
    new = saxpy(name="other", padding=4000)
    wavesmith.replace(data, new, tmp_path / "new")
    expected = [*objects, new, *objects, *objects]
    assert list(map(bytes, wavesmith.load_all(tmp_path / "new"))) == list(map(bytes, expected))


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({}, "3 code objects"),
        ({"gpu": "gfx90a"}, "2 code objects"),
        ({"gpu": "gfx900"}, "only for gfx90a:xnack+, gfx90a:xnack-, gfx942"),
        ({"kernel": "absent"}, "no kernel"),
        ({"index": 3}, "0 to 2"),
    ],
)
def test_a_choice_must_name_one_object(choice, cause, objects, tmp_path):
    with pytest.raises(wavesmith.ObjectError) as raised:
        wavesmith.load(bundled(tmp_path, objects), **choice)
    assert cause in str(raised.value)


@pytest.mark.usefixtures("two_gibibytes")
def test_damage_is_named(objects, tmp_path):
    plain = bundled(tmp_path, objects)
    packed = deflated(plain, 3)
    for data, cause in [
        (b"", "is empty"),
        (bytes(objects[0])[:900], "cut short"),
        (plain[:-1], "cut short"),
        (plain[:24] + struct.pack("<Q", 1 << 60) + plain[32:], "claims to hold"),
        (plain[:32] + struct.pack("<2Q", 0, len(plain)) + plain[48:], "overlap"),
        (packed[:-9], "cut short"),
        (packed[:24] + bytes(8) + packed[32:], "checksum"),
        (deflated(plain, 3, claimed=1 << 50), "the limit is"),
        (deflated(plain, 3, claimed=1 << 27), "that it claims"),
        (deflated(plain + bytes(1 << 24), 3, claimed=len(plain)), "that it claims"),
    ]:
        with pytest.raises(wavesmith.ObjectError, match=cause):
            wavesmith.load(data, "gfx942")


def test_the_bundles_of_a_file_share_one_allowance_for_shrinking_beyond_belief(objects, monkeypatch):
    monkeypatch.setattr("wavesmith.objects.containers.bundles._ALLOWANCE", 10 << 20)
    packed = bundles.compressed(bundles.plain(bytes(objects[2])) + bytes(4 << 20), method=1)
    assert len(list(wavesmith.load_all(2 * packed))) == 2
    with pytest.raises(wavesmith.ObjectError, match="the limit is"):
        wavesmith.load_all(3 * packed)


def test_replacing_refuses_what_the_host_could_not_use(objects, tmp_path):
    data, output = bundled(tmp_path, objects), tmp_path / "new"
    for new, cause in [
        (saxpy(name="other"), "lacks `saxpy`"),
        (wavesmith.assemble(objects[2].source().replace(".size: 8", ".size: 4")), "other offsets or sizes"),
        (saxpy("gfx950"), "cannot replace"),
        (saxpy("gfx942:xnack+"), "whether xnack is on or off"),
        (wavesmith.assemble(objects[2].source(), relocatable=True), "relocatable"),
    ]:
        with pytest.raises(wavesmith.ObjectError, match=cause):
            wavesmith.replace(data, new, output)
    assert not output.exists()
    wavesmith.replace(data, saxpy(name="other"), output, force=True)
    assert list(wavesmith.load(output, "gfx942").kernels) == ["other"]


def test_replacing_in_a_library_moves_nothing_of_the_host(tmp_path):
    library = rocrand()
    old = wavesmith.load(library, "gfx900")
    source = old.source()
    new = wavesmith.assemble(source.replace("\ts_endpgm", "\ts_nop 0\n\ts_endpgm"))
    wavesmith.replace(library, new, tmp_path / "new.so")
    assert bytes(wavesmith.load(tmp_path / "new.so", "gfx900")) == bytes(new)
    before, after = library.read_bytes(), (tmp_path / "new.so").read_bytes()
    start = before.index(b"__CLANG_OFFLOAD_BUNDLE__")
    end = start + sum(len(bytes(each)) for each in wavesmith.load_all(library)) + 16 * 4096
    assert (len(after), after[:start], after[end:]) == (len(before), before[:start], before[end:])
    with pytest.raises(wavesmith.ObjectError, match="does not fit"):
        wavesmith.replace(library, wavesmith.assemble(f"{source}.data\n.zero 1 << 23"), tmp_path / "big.so")


def test_generic_code_is_taken_where_there_is_none_for_the_gpu_itself(tmp_path):
    generic = saxpy("gfx9-4-generic")
    data = bundled(tmp_path, [generic, saxpy()]) + bundled(tmp_path, [generic])
    for gpu, first in ("gfx942", "gfx942"), ("gfx950", "gfx9-4-generic"):
        assert [each.gpu.name for each in wavesmith.load_all(data, gpu)] == [first, "gfx9-4-generic"]
    with pytest.raises(wavesmith.ObjectError, match="no code for gfx90a"):
        wavesmith.load(data, "gfx90a")
