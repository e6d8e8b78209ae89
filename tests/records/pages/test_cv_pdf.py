"""The CV as a PDF, set by the real typesetter and read back by the career reader."""

import io
import subprocess
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pypdf
import pypdfium2
import pytest
from django.test import Client
from PIL import Image, ImageChops

from config.services.download import FONTS
from records.cv_pdf import downloading, typesetting
from records.cv_pdf.contents import contents
from records.languages import language, languages
from records.models import CV_KINDS, OCCUPATIONS, Kind, PrivateDetails
from records.pages.layout import PublicSite
from records.pages.views import cv_sections
from records.transfer.career.headings import KINDS, is_known_heading, topic_of
from tests.records.transfer.career.test_reader import fields, read


@pytest.fixture(scope="module", autouse=True)
def fonts():
    return FONTS.programs().parent


@pytest.fixture(autouse=True)
def nothing_kept():
    downloading._files.clear()
    downloading._failed.clear()


@pytest.fixture
def typeset(fonts):
    return lambda lang="en": typesetting.typeset(contents(PublicSite.load(lang)), fonts)


def copied(pdf):
    """What Chrome's viewer would copy."""
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)).split())


def test_the_download_holds_what_the_page_shows_and_follows_a_retraction(client, write):
    profile = write(Kind.PROFILE, title="Mara Quill", summary="I map <!-- hush --> harbours.")
    PrivateDetails.objects.create(record=profile.record, phone="+44 7700 900123", address="3 Limpet Lane")
    job = write(Kind.WORK, title="Surveyor", organisation="Tidewell", record={"start": "2021-03"})
    write(Kind.WORK, title="Drafter", draft=True)
    write(Kind.AWARD, title="Quiet Prize", record={"unlisted": True})
    assert 'href="/en/cv.pdf"' in client.get("/en/cv/").text

    response = client.get("/en/cv.pdf")
    assert copied(response.content) == "Mara Quill I map harbours. Work Surveyor March 2021 – present Tidewell"
    assert response["Content-Disposition"].startswith("attachment") and response["Cache-Control"] == "no-cache"
    write(title="An article, which is no part of the CV")
    assert client.get("/en/cv.pdf", headers={"If-None-Match": response["ETag"]}).status_code == 304

    job.draft = True
    job.save()
    assert client.get("/en/cv.pdf?preview").status_code == 404
    assert "cv.pdf" not in client.get("/en/cv/").text


def test_without_the_fonts_nothing_is_offered_or_fetched(client, write, monkeypatch, tmp_path):
    write(Kind.WORK, title="Surveyor")
    monkeypatch.setenv("VOUCHFOLIO_CACHE", str(tmp_path))
    assert "cv.pdf" not in client.get("/en/cv/").text
    assert client.get("/en/cv.pdf").status_code == 404
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("status", [200, 500])
def test_a_crowd_has_it_typeset_once_even_if_that_fails(transactional_db, write, monkeypatch, status):
    write(Kind.WORK, title="Surveyor")
    calls, run = [], subprocess.run

    def counted(command, **options):
        calls.append(command)
        return run(command if status == 200 else ["false"], **options)

    def download(_number):
        try:
            return Client().get("/en/cv.pdf").status_code
        finally:
            downloading.release()

    monkeypatch.setattr(subprocess, "run", counted)
    with ThreadPoolExecutor(4) as crowd:
        assert set(crowd.map(download, range(4))) == {status}
    assert len(calls) == 1


def test_the_owners_words_are_never_typst_and_markdown_keeps_its_meaning(write, typeset):
    words = '#read("cv.typ") $x$ @ref ] *a* // b'
    body = "**Bold** [site](https://example.org/a)\n\n1. One\n\n| a | b |\n|-|-|\n| c | d |\n\n" + "> " * 19 + "Deep"
    write(Kind.WORK, title=words, tags=[words], body=body)
    text = copied(pdf := typeset())
    assert text.count(words) == 2 and "Bold site 1. One a b c d Deep" in text
    links = pypdf.PdfReader(io.BytesIO(pdf)).pages[0]["/Annots"]
    assert [link["/A"]["/URI"] for link in links] == ["https://example.org/a"]


@pytest.mark.parametrize(
    "lang, sentence",
    [
        ("fa", "سابقهٔ کلاس‌نویسی و کار داوطلبانه در دانشگاه"),
        ("ar", "قدتُ فريقًا متوقَّعًا لاختبار الآلات"),
        ("hi", "मैं पूर्वानुमान प्रणालियाँ और विद्यार्थी कार्य बनाती हूँ"),
    ],
)
def test_marks_and_ligatures_are_copied_as_typed_and_drawn_as_before(write, typeset, monkeypatch, lang, sentence):
    write(Kind.WORK, lang, title="Surveyor", summary=sentence)
    mended = typeset(lang)
    assert unicodedata.normalize("NFC", sentence) in unicodedata.normalize("NFC", copied(mended))
    monkeypatch.setattr(typesetting, "with_true_text", bytes)
    pictures = [pypdfium2.PdfDocument(pdf)[0].render(scale=2).to_pil().convert("L") for pdf in (mended, typeset(lang))]
    assert not any(ImageChops.difference(*(one.reduce(2) for one in pictures)).histogram()[100:])


def test_the_portrait_is_shown(write, typeset, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    Image.new("RGB", (40, 60), "teal").save(tmp_path / "mara.png")
    write(Kind.PROFILE, title="Mara Quill", record={"image": "mara.png"})
    assert len(pypdf.PdfReader(io.BytesIO(typeset())).pages[0].images) == 1


@pytest.mark.parametrize("lang", languages())
def test_the_reader_knows_the_sites_own_headings(lang):
    for kind in CV_KINDS:
        heading = language(lang).phrase("records", kind)
        assert is_known_heading(heading) and KINDS.get(topic_of(heading), Kind.REFERENCE) == kind


def test_the_reader_gets_every_entry_back_in_every_language(demo, write, typeset):
    write(Kind.VOLUNTEER, title="Trustee", organisation="Friends of Limpet Moss", record={"start": "2023-04"})
    write(Kind.EDUCATION, title="MA", subtitle="Charts", organisation="Tide College", record={"end": "2004"})
    write(Kind.CERTIFICATE, title="Sonar Operator - Level Two", record={"date": "2022-06-30"})
    write(Kind.PROJECT, title="Ferrywatch", summary="It tells when a ferry is late.", record={"date": "2024-02"})
    write(Kind.PROJECT, title="Minnow")
    write(Kind.INTEREST, title="Beekeeping")
    write(Kind.INTEREST, title="Rowing", tags=["gigs", "skiffs"])
    for lang in languages():
        career = read(typeset(lang), "cv.pdf")
        assert career.entries[0].get("title") == PublicSite.load(lang).name
        for kind, texts, _brief in cv_sections(lang):
            names = ["title", "organisation", "tags", "date", *["start", "end"] * (kind in OCCUPATIONS)]
            names += ["subtitle"] * (kind in (Kind.EDUCATION, Kind.LANGUAGE))
            written = [
                {name: getattr(text.record, name)[:7] for name in ("date", "start", "end")}
                | {name: getattr(text, name) for name in ("title", "subtitle", "organisation")}
                | {"tags": ", ".join(text.tags)}
                for text in texts
            ]
            expected = [tuple(map(one.get, names)) for one in written]
            assert sorted(fields(career, kind, names)) == sorted(expected), lang


def test_a_cv_written_as_a_text_has_its_headings_as_sections(write, typeset):
    write(Kind.PAGE, title="CV", body="## Experience\n\n### Surveyor, Tidewell\n\nCharts.", record={"slug": "cv"})
    assert [part.title for part in pypdf.PdfReader(io.BytesIO(typeset())).outline] == ["Experience"]
