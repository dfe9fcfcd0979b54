"""The HTML worksheet, used in headless Chromium."""

import json
import random
import re
import shutil
import subprocess
import unicodedata

import pytest
from commands import exercise, run
from export import hosts, samples

pytestmark = pytest.mark.slow
INPUT_SELECTOR = ".exercise input"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    assert executable, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_sheet(browser, tmp_path):
    """Open records as a page. Any script error, and any request but for the page itself, fails the test."""
    sheet, errors, pages = tmp_path / "sheet.html", [], []

    def export_and_open(records, *options, **device):
        run("gf-export", "-o", sheet, "--key", tmp_path / "key.jsonl", *options, stdin=records)
        page = browser.new_page(**device)
        pages.append(page)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: request.url == sheet.as_uri() or errors.append(request.url))
        page.goto(sheet.as_uri())
        return page

    yield export_and_open
    for page in pages:
        page.close()
    assert not errors


def save_and_grade(page, directory, *options):
    page.fill("#learner", "Élève 7")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(directory / download.value.suggested_filename)
    return run("gf-grade", *options, directory / "key.jsonl", directory / download.value.suggested_filename).records


def get_results(page):
    return page.locator(".blank").evaluate_all("blanks => blanks.map(blank => blank.dataset.result)")


def test_check_marks_blanks_and_enables_solutions(open_sheet):
    page = open_sheet([samples.make_story()])
    page.get_by_label("Trou 1 (partir)").fill("sommes\xa0parties ")
    page.keyboard.press("Enter")
    page.keyboard.type("s'est lev")
    page.get_by_role("button", name="é", exact=True).click()
    page.keyboard.type("e")
    page.get_by_label("Trou 3").fill("ai deja mangé")
    page.click("#check")
    assert get_results(page) == ["correct", "correct", "accent"]
    assert page.get_by_role("status").inner_text() == "Score\xa0: 2 sur 3"
    assert page.get_by_label("Trou 3").get_attribute("aria-invalid") == "true"
    assert "ai déjà mangé" not in page.inner_text("main")
    page.click("#solve")
    assert page.locator("ins").all_inner_texts() == ["ai déjà mangé"]


@pytest.mark.parametrize("options", [[], ["--ignore-case"]])
def test_page_results_match_gf_grade(open_sheet, tmp_path, options):
    rng = random.Random(3)
    keys = ["s’est levé", "a\xa0fini", "Œuvre", "sœur", "allée", "Straße", "dis-moi", "año", "İl", "ΟΔΟΣ", "ça"]
    mutations = [
        *(str.upper, str.lower, str.title, lambda text: "", lambda text: f" {text}\u202f", lambda text: text + "e"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode(),
        lambda text: text.replace("’", rng.choice("'`´ʼ")).replace("-", " ‑ ").replace("œ", "oe"),
        lambda text: text.replace(" ", "  ") + "\u200b",
    ]
    answers = rng.choices(keys, k=400)
    typed = [rng.choice(mutations)(rng.choice(mutations)(answer)) for answer in answers]
    page = open_sheet([exercise(" ".join(f"[[{answer}]]" for answer in answers), lang="fr")], *options)
    page.locator(INPUT_SELECTOR).evaluate_all(
        "(inputs, typed) => inputs.forEach((input, i) => input.value = typed[i])", typed
    )
    page.click("#check")
    shown = get_results(page)
    graded = save_and_grade(page, tmp_path, *options)
    assert [result == "correct" for result in shown] == [answer["correct"] for answer in graded]
    if not options:
        assert shown == [answer["error"] or "correct" for answer in graded]
        assert set(shown) == {"correct", "wrong", "missing", "case", "accent", "accent+case"}


def test_regrouped_answers_are_graded_by_key(open_sheet, tmp_path):
    page = open_sheet(run("gf-split", stdin=[samples.make_story(), samples.make_pronouns()]).data)
    page.locator(INPUT_SELECTOR).nth(4).fill("dont")
    correct_answers = [answer for answer in save_and_grade(page, tmp_path) if answer["correct"]]
    assert [(item["learner"], item["exercise"], item["gap"]) for item in correct_answers] == [
        ("Élève 7", "textes/pronoms.txt", 2)
    ]


def test_bundle_locks_answer_before_next_sentence(open_sheet, tmp_path):
    page = open_sheet([samples.make_bundle()])
    assert page.locator(INPUT_SELECTOR).count() == 1
    for shown, attempt in enumerate(["sift", "add", "ADD"], 1):
        assert page.locator(".bundle li:visible").count() == shown
        if shown < 3:  # checking before the last sentence reveals no answer
            page.click("#check")
            page.click("#solve")
            assert (get_results(page), page.locator("ins").count()) == ([None], 0)
        page.fill(INPUT_SELECTOR, attempt)
        page.press(INPUT_SELECTOR, "Enter")
    assert not page.is_editable(INPUT_SELECTOR)
    page.click("#check")
    assert page.inner_text("#status") == "1 of 1 correct"
    graded = save_and_grade(page, tmp_path)
    assert [(answer["shown"], answer["correct"]) for answer in graded] == [(1, False), (2, True), (3, True)]


def test_saved_answers_identify_sheet_by_digest(open_sheet, tmp_path):
    page = open_sheet([samples.make_c_test() | {"id": "/srv/texts/day.txt"}, samples.make_bundle()])
    page.locator(INPUT_SELECTOR).last.fill("add")
    save_and_grade(page, tmp_path)
    [saved_path] = tmp_path.glob("*Élève*.jsonl")
    c_test, bundle = (json.loads(line)["sheet"] for line in (tmp_path / "key.jsonl").read_bytes().splitlines())
    saved = [(answer["exercise"], answer["sheet"]) for answer in map(json.loads, saved_path.read_bytes().splitlines())]
    assert saved == [("day.txt", c_test), ("day.txt", c_test), (bundle, bundle)]


def test_hide_answers_print_omits_later_bundle_sentences(open_sheet):
    page = open_sheet([samples.make_bundle()], "--hide-answers")
    page.emulate_media(media="print")
    assert page.locator(".bundle li:visible").all_inner_texts() == [" the flour."]


def test_bundle_accepts_alternatives(open_sheet, tmp_path):
    bundle = samples.with_fields(exercise("Il [[paie]].", kind="bundle", target="paie"), {"alternatives": ["paye"]})
    page = open_sheet([bundle])
    page.fill(INPUT_SELECTOR, "Paye")
    page.click("#check")
    assert (get_results(page), save_and_grade(page, tmp_path)[0]["correct"]) == (["correct"], True)


def test_save_requires_name(open_sheet):
    page = open_sheet([samples.make_c_test()])
    page.click("#save")
    assert (page.inner_text("#status"), page.evaluate("document.activeElement.id")) == (
        "Type your name first.",
        "learner",
    )


def test_hide_answers_page_saves_responses(open_sheet, tmp_path):
    page = open_sheet([samples.make_story()], "--hide-answers")
    assert "sommes" not in page.content()
    assert not page.locator("#check").count()
    page.locator(INPUT_SELECTOR).first.fill("sommes partis")
    assert [answer["correct"] for answer in save_and_grade(page, tmp_path)] == [True, False, False]


def test_markup_is_escaped(open_sheet, tmp_path):
    record, markup = samples.make_markup_exercise()
    page = open_sheet([record, samples.make_bundle()], "--title", markup, "--word-bank")
    page.locator(INPUT_SELECTOR).last.fill(markup)
    page.click(".attempt button")
    page.click("#check")
    page.click("#solve")
    assert (page.title(), page.inner_text("h1"), page.inner_text(".hint")) == (markup, markup, f"({markup})")
    assert not page.locator("img").count()
    assert save_and_grade(page, tmp_path)[0]["exercise"] == record["id"]


def test_page_fits_narrow_viewport_with_equal_input_widths(open_sheet):
    long = samples.with_fields(exercise(f"Jusqu’[[{'très ' * 9}loin]], {'x' * 90}."), {"hint": "ne pas " * 12})
    page = open_sheet([samples.make_story(), samples.make_pronouns(), long], viewport={"width": 320, "height": 640})
    page.click("#check")
    page.click("#solve")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert len({element.bounding_box()["width"] for element in page.locator(INPUT_SELECTOR).all()}) == 1


def test_inputs_have_accessible_names(open_sheet):
    page = open_sheet([samples.make_c_test(), samples.make_bundle()])
    names = [line.strip() for line in page.locator("main").aria_snapshot().splitlines() if "textbox" in line]
    assert names == [f'- textbox "{name}"' for name in ("Name", "Blank 1, peo…", "Blank 2, t…", "Answer:")]


def test_print_shows_bundles_and_key_on_separate_page(open_sheet, tmp_path):
    open_sheet([samples.make_story(), samples.make_bundle()]).pdf(path=tmp_path / "sheet.pdf", format="A4")
    sheet, key, _ = subprocess.check_output(["pdftotext", tmp_path / "sheet.pdf", "-"], text=True).split("\f")
    assert "These costs" in sheet
    assert not any(hidden in sheet for hidden in ("sommes partis", "add", "Vérifier"))
    assert key.startswith("Corrigé")
    assert "sommes partis / sommes" in key


def test_choices_are_dropdowns_that_check_save_and_print(open_sheet, tmp_path):
    page = open_sheet([samples.make_choice_exercise(), samples.make_pronouns()])
    first, second = page.get_by_role("combobox").all()
    assert first.locator("option").all_text_contents() == ["", "den", "dem", "das"]
    first.select_option("dem")
    second.select_option("der")
    page.locator(INPUT_SELECTOR).first.fill("qui")  # copied from the bank to the start of a sentence
    page.click("#check")
    page.click("#solve")
    assert get_results(page) == ["correct", "wrong", "correct", "missing", "missing"]
    assert page.locator("ins").all_inner_texts() == ["die", "dont", "où"]
    assert [answer["correct"] for answer in save_and_grade(page, tmp_path)] == [True, False, True, False, False]
    assert "[die / der]" not in page.inner_text("main")
    page.emulate_media(media="print")
    assert [text.strip() for text in page.locator(".choices:visible").all_inner_texts()] == [
        "[den / dem / das]",
        "[die / der]",
    ]


def test_h5p_c_test_input_stays_on_line_of_stem(browser):
    """The wrapper of each input, and its display type, are those of the H5P player."""
    data = run("gf-export", "--to", "h5p", stdin=[exercise("Il habi[[tait]] là. " * 40)]).data
    [html] = hosts.read_h5p_content(data)["questions"]
    html = re.sub(r"\*.*?\*", '<span class="h5p-input-wrapper"><input size="4"></span>', html)
    page = browser.new_page()
    page.set_content(f"<style>body {{ margin: 0 }} .h5p-input-wrapper {{ display: inline-flex }}</style>{html}")
    for width in range(200, 400, 13):
        page.set_viewport_size({"width": width, "height": 600})
        assert min(page.locator("input").evaluate_all("inputs => inputs.map(input => input.offsetLeft)")) > 0
    page.close()
