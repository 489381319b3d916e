"""Includes and the preprocessor. `corners.td` has the cases that LLVM can judge."""

import pytest

from wavesmith import tablegen


def test_self_inclusion_is_refused_unless_it_is_guarded(tmp_path):
    path = tmp_path / "self.td"
    path.write_text('include "self.td"\ninclude "self.td"\n')
    with pytest.raises(tablegen.TableGenError, match="includes itself"):
        tablegen.load(path)
    path.write_text('#ifndef SELF\n#define SELF\ninclude "self.td"\ndef d;\n#endif\n')
    assert list(tablegen.load(path)) == ["d"]


def test_tests_inside_a_disabled_region_stay_disabled():
    text = "#ifdef A\n#ifdef B\n#else\ndef hidden;\n  /*\n#endif */\n#endif\n#else\ndef shown;\n#endif\n"
    assert list(tablegen.loads(text)) == ["shown"]


def test_utf_16_is_named(tmp_path):
    (tmp_path / "wide.td").write_text("def d;", encoding="utf-16")
    with pytest.raises(tablegen.TableGenError, match="UTF-16"):
        tablegen.load(tmp_path / "wide.td")
