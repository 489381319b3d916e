from collections import Counter
from pathlib import Path

from tests.tablegen import mutations


def test_damaged_inputs_give_only_clean_errors():
    samples = mutations.samples([Path(__file__).with_name("corners.td")])
    pairs = [mutations.mutated(samples, seed) for seed in range(600)]
    outcomes = Counter(mutations.exercise(*pair, with_tools=True) for pair in pairs)
    assert min(outcomes["accepted"], outcomes["refused"]) > 20
