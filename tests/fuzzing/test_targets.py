import resource
from collections import Counter
from random import Random

import pytest

from tests import fuzzing
from tools import fuzz


@pytest.mark.parametrize("name", fuzzing.TARGETS)
def test_damaged_input_gets_a_result_or_a_clean_error(name):
    feeds = (fuzzing.target(name).damaged(Random(seed))[1] for seed in range(500))
    outcomes = Counter(map(fuzzing.outcome, feeds))
    assert min(outcomes["accepted"], outcomes["refused"]) > 10


def spin():
    while True:
        pass


@pytest.mark.parametrize(
    ("feed", "cause"),
    [(lambda: [][0], "IndexError"), (spin, "TooSlow"), (lambda: bytearray(3 << 30), "MemoryError")],
)
@pytest.mark.usefixtures("two_gibibytes")
def test_the_driver_reports_and_saves_a_fault(feed, cause, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(fuzzing.target("elf"), "damaged", lambda _: (b"input", feed))
    monkeypatch.setattr(fuzz, "MOST_BYTES", resource.getrlimit(resource.RLIMIT_AS)[0])
    assert fuzz.main(["elf", "--count=1", "--first=7", "--seconds=0.1", f"--keep={tmp_path}"]) == 1
    assert cause in capsys.readouterr().out
    assert (tmp_path / "elf-7.co").read_bytes() == b"input"
