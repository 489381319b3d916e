"""A short run of what `tools/file_fuzz.py` does at length."""

from random import Random

import pytest

from tests import fuzzing


@pytest.mark.parametrize("target", fuzzing.TARGETS)
def test_damaged_input_gets_a_result_or_a_clean_error(target):
    assert {fuzzing.is_accepted(target, Random(seed)) for seed in range(500)} == {True, False}
