import pytest
from playwright.sync_api import expect

from records.models import Kind, PrivateDetails, Record
from records.tasks import run_imports
from records.transfer import import_site
from tests.browser.test_transfer import signed_in  # noqa: F401
from tests.records.transfer.career.invented_career import EMPLOYERS, REFEREE, as_html, cv, jobs, tables_with
from tests.records.transfer.sites import text, write_files

LIT = "[...CSS.highlights.get('field')].map(String)"


@pytest.fixture
def opened(signed_in, tmp_path):  # noqa: F811
    """The review of a Markdown CV, in a new tab."""
    review = import_site(write_files(tmp_path, {"cv.md": cv().replace("Mapped", "🌊 Mapped")}) / "cv.md").review

    def opened(**options):
        (page := signed_in(**options)).goto(f"/admin/career/{review}/")
        return page

    return opened


def card(page, name):
    return page.get_by_role("group", name=name)


def field(page, entry, name):
    return card(page, entry).locator(f"[data-name={name}]")


def accept(page):
    page.get_by_role("button", name="Accept").click()


def test_a_pdf_is_uploaded_corrected_and_accepted(signed_in, violations):  # noqa: F811
    (page := signed_in()).set_content(as_html(cv()))
    pdf = page.pdf()
    page.goto("/admin/start/")
    page.set_input_files("#id_file", {"name": "cv.pdf", "mimeType": "application/pdf", "buffer": pdf})
    page.get_by_role("button", name="Review it first").click()
    expect(page.locator("#transfer-wait")).to_be_visible()
    run_imports()
    expect(field(page, "Chart Drafter", "start")).to_be_visible()
    page.wait_for_load_state()  # its script comes after its fields
    field(page, "Chart Drafter", "start").focus()
    assert page.evaluate(LIT) == ["2018 – 2021"] and violations(page) == [] and not jobs()
    assert not any(word in page.content() for word in REFEREE)

    page.locator(".paper").get_by_text("Counted the seabirds").click(position={"x": 30, "y": 10})
    expect(field(page, "Research Intern", "highlights")).to_be_focused()
    page.get_by_label("Work", exact=True).uncheck()
    expect(page.locator("output")).to_have_text("(2)")
    page.get_by_label("Work", exact=True).check()

    card(page, "Senior Surveyor").get_by_role("button", name="Swap").click()
    assert page.evaluate(LIT) == ["Tidewell Ltd"]
    card(page, "Research Intern").get_by_role("button", name="Merge").click()
    card(page, "University of Skerry").get_by_role("checkbox").uncheck()
    card(page, "Memberships").get_by_label("Keep as a page").check()
    field(page, "Senior Surveyor", "start").fill("soonish")
    page.keyboard.press("Enter")
    accept(page)
    expect(field(page, "Senior Surveyor", "start")).to_be_focused()
    expect(field(page, "Senior Surveyor", "start")).to_have_value("soonish")
    assert violations(page) == [] and not jobs()

    field(page, "Senior Surveyor", "start").fill("May 2021")
    accept(page)
    page.wait_for_url("**/start/answers/")
    swapped, merged = jobs().values()
    assert (swapped.title, swapped.organisation, swapped.record.start) == ("Tidewell Ltd", "Senior Surveyor", "2021-05")
    assert (merged.title, merged.record.start, merged.record.end) == ("Chart Drafter", "2016", "2021")
    assert merged.highlights[1] == "Research Intern, Lantern Labs Inc" and "seabirds" in merged.highlights[2]
    assert "Lighthouse" in text(kind=Kind.PAGE).body and PrivateDetails.objects.get().phone == "+44 7700 900123"
    assert not (Record.objects.filter(kind=Kind.EDUCATION) or tables_with(*REFEREE))


def test_it_fits_a_phone_in_the_dark_and_in_arabic(opened, violations):
    page = opened(viewport={"width": 360, "height": 700}, color_scheme="dark", locale="ar")
    field(page, "Senior Surveyor", "highlights").focus()
    assert page.evaluate(LIT)[0] == "🌊 Mapped forty harbours with a sonar that the team built."
    expect(page.locator(".paper").get_by_text("Mapped forty")).to_be_in_viewport()
    assert page.evaluate("document.dir == 'rtl' && document.documentElement.scrollWidth <= innerWidth")
    assert violations(page) == []


def test_it_needs_no_javascript_and_back_accepts_nothing_more(opened):
    page = opened(java_script_enabled=False)
    expect(page.get_by_role("button", name="Swap")).to_have_count(0)
    card(page, "Research Intern").get_by_role("checkbox").uncheck()
    accept(page)
    page.wait_for_url("**/start/answers/")
    page.go_back()
    expect(page.get_by_text("This review is finished")).to_be_visible()
    assert list(jobs()) == EMPLOYERS[:2]
