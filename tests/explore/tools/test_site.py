"""`td site`, in Chromium, from `file://`."""

import errno
import itertools
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.references import ROOT, missing
from wavesmith import WavesmithError, explore

MARKUP = "</script><img src=x onerror=alert(1)>"
SOURCE = f"""\
include "{ROOT / "examples/refactor/before/Toy.td"}"
/* {MARKUP} /* nested */ café */
def "{MARKUP} é" {{ string __proto__ = "{MARKUP}"; list<code> Code = [[{{ GPR }}]]; DAGOperand Class = GPR; }}
foreach i = 0...999 in def MANY#i : DAGOperand;
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "Root.td").write_text(SOURCE, encoding="utf-8")
    explore.write_site(explore.load(folder / "Root.td", [ROOT / "examples/refactor/before"]), folder / "out")
    return (folder / "out").as_uri()


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or missing("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, site):
    expect.set_options(timeout=30_000)
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(f"{site}/index.html")
    yield page
    page.close()
    assert errors == []


def test_search_leads_to_an_instruction_with_its_bits(page):
    page.fill("#search", "mul ri")
    expect(page.locator("#hits a")).to_have_text(["MUL_riinstruction"])
    page.press("#search", "Enter")
    expect(page.locator("h1")).to_have_text("instruction MUL_ri")
    cells = page.locator(".word > div").all()
    assert [cell.get_attribute("title") for cell in cells] == [
        "Inst{15-12} = 0101",
        "Inst{11-8} = dst{3-0}",
        "Inst{7-4} = a{3-0}",
        "Inst{3-0} = b{3-0}",
    ]
    boxes, bit_eleven = (
        [cell.bounding_box() for cell in cells],
        page.locator(".word > small", has_text="11").bounding_box(),
    )
    assert boxes[1]["x"] == pytest.approx(bit_eleven["x"], abs=2)
    assert len({box["y"] for box in boxes}) == 1


def test_links_lead_from_a_record_to_source_and_on(page, site):
    page.goto(f"{site}/index.html#record/ADD_ri")
    page.locator("tr", has_text="defm ADD").locator("a").click()
    expect(page.locator(":target")).to_contain_text('defm ADD : Arithmetic<"add", 0x2>;')
    page.locator(":target a", has_text="Arithmetic").click()
    expect(page.locator(":target")).to_contain_text("multiclass Arithmetic")
    page.locator(":target a", has_text="Arithmetic").click()
    expect(page.locator("td:nth-child(2)")).to_contain_text(["defm ADD", "defm MUL"])
    page.go_back()
    page.locator("a", has_text="MUL").click()
    expect(page.locator(".names a")).to_have_text(["MUL_rr", "MUL_ri"])


def test_text_stays_text(page):
    page.fill("#search", "onerror")
    page.locator("#hits a").first.click()
    expect(page.locator("h1")).to_have_text(f"record {MARKUP} é")
    expect(page.locator("tr", has_text="__proto__")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
    page.locator("p a.place").click()
    expect(page.locator("#L2 .c").last).to_be_visible()
    expect(page.locator("#L2")).to_contain_text(SOURCE.splitlines()[1])
    expect(page.locator("#L3 a", has_text="GPR")).to_have_count(1)
    assert page.locator("img").count() == 0


def test_long_lists_grow_and_every_part_loads(page, site):
    page.fill("#search", "DAGOperand")
    page.locator("#hits a").first.click()
    page.get_by_role("button").click()
    for name in ("MANY0", "MANY500", "MANY999"):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("h1")).to_have_text(f"record {name}")
        page.go_back()
        page.get_by_role("button").click()
    page.goto(f"{site}/index.html#record/MANY1000")
    expect(page.locator("main")).to_have_text("There is no record named MANY1000.")


def test_only_an_earlier_site_is_replaced(tree_of, tmp_path):
    tree = tree_of("def A;")
    explore.write_site(tree, tmp_path / "site")
    (tmp_path / "site/data/stale.js").touch()
    (tmp_path / "site/CNAME").touch()
    explore.write_site(tree, tmp_path / "site")
    assert not (tmp_path / "site/data/stale.js").exists()
    assert (tmp_path / "site/CNAME").exists()
    with pytest.raises(WavesmithError, match="holds other files"):
        explore.write_site(tree, tmp_path)
    assert (tmp_path / "0/Root.td").exists()


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_each_record_shows_its_own_values_and_places(page, site):
    for name, latency, place in ("DIV", "12", "Toy.td:18"), ("MUL_ri", "1", "Formats.td:15"):
        page.goto(f"{site}/index.html#record/{name}")
        expect(page.locator("tr", has_text="Latency int").locator("td")).to_have_text(
            ["Latency int", latency, place]
        )


def test_two_cores_write_the_same_site(tree_of, tmp_path):
    tree = tree_of("class C<int n> { int N = n; } foreach i = 0...999 in def R#i : C<i>;")
    for cores in (1, 2):
        explore.write_site(tree, tmp_path / f"on-{cores}", cores=cores)
    assert contents(tmp_path / "on-1") == contents(tmp_path / "on-2")


def test_names_stay_inside_the_folder_and_stay_text(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "<img src=x>.td").write_text('def "../../escaped"; def "/absolute";')
    (tmp_path / "in/<b>.td").write_text('include "../<img src=x>.td"')
    before = contents(tmp_path)
    explore.write_site(explore.load(tmp_path / "in/<b>.td", cache=False), tmp_path / "in/site")
    written = {path: data for path, data in contents(tmp_path).items() if path not in before}
    assert all(re.fullmatch(r"in/site/((data|source)/)?[\w.-]+", str(path)) for path in written)
    pages = [data for path, data in written.items() if path.suffix == ".html"]
    assert len(pages) == 3
    assert not any(b"<img" in page or b"<b>" in page for page in pages)


@pytest.mark.parametrize(
    ("step", "failing_call"), [("replace", 3), ("rename", 1), ("rename", 4), ("rename", 9)]
)
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()])
def test_a_failed_run_leaves_the_old_site(tree_of, tmp_path, monkeypatch, step, failing_call, failure):
    old, new = tree_of("def Old;"), tree_of("def New;")
    explore.write_site(old, tmp_path / "site")
    before, calls, real = contents(tmp_path), itertools.count(1), getattr(os, step)

    def failing(*arguments):
        if next(calls) == failing_call:
            raise failure
        real(*arguments)

    monkeypatch.setattr(os, step, failing)
    with pytest.raises(type(failure)):
        explore.write_site(new, tmp_path / "site")
    assert contents(tmp_path) == before
