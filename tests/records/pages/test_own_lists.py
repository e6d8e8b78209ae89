"""Lists of their own, and a CV page that is offered only once it holds something."""

import pytest

from records.models import Kind, MenuItem, Redirect
from records.pages.layout import PublicSite


def titles(page):
    return [heading.text for heading in page.all("h2", class_="title")]


def test_a_tag_with_a_slash_makes_a_list(visit, write, owner):
    write(title="Ebb", tags=["sea"])
    note = write(title="Knots", tags=["sea", "field-notes/"])
    write(title="Nœuds", lang="fr", record=note.record)
    write(title="Unsent", tags=["field-notes/", "plans/"], draft=True)
    assert titles(visit("/en/articles/")) == ["Ebb"] and titles(visit("/en/articles/?tag=sea")) == ["Ebb", "Knots"]
    notes = visit("/en/field-notes/")
    assert (notes.one("h1").text, titles(notes)) == ("Field notes", ["Knots"])
    assert titles(visit("/fr/field-notes/")) == ["Nœuds"] and visit("/en/plans/", status=404)
    assert [heading.text for heading in visit("/en/").all("h2")][1:3] == ["Articles", "Field notes"]
    assert "/fr/field-notes/" in (mapped := visit("/sitemap.xml").html) and "/fr/articles/<" not in mapped
    shown = visit(note.record.path("en"))
    assert shown.one("a", class_="label")["href"] == "/en/field-notes/" and "field-notes/" not in shown.main
    assert next(link.text for link in shown.all("a") if link["aria-current"]) == "Field notes"
    assert "field-notes/" not in visit("/en/feed.xml").html


def test_a_list_cannot_take_a_sections_address(visit, write):
    write(title="Ebb", tags=["contact/", "a b/"])
    assert titles(visit("/en/articles/")) == ["Ebb"] and not PublicSite.load("en").lists


def test_a_redirect_to_a_list_waits_for_its_first_document(client, write):
    Redirect.objects.create(old="/notes", new="/en/notes/")
    write(Kind.PAGE, title="Notes", draft=True, record={"slug": "notes"})
    write(title="Unsent", tags=["notes/"], draft=True)
    assert client.get("/notes/").status_code == 404
    write(title="Knots", tags=["notes/"])
    assert client.get("/notes/")["Location"] == "/en/notes/"


@pytest.mark.parametrize("target", ["cv/", "/en/cv/"])
@pytest.mark.parametrize("fill", [{"kind": Kind.WORK, "title": "Auditor"}, None])
def test_an_empty_cv_is_not_offered(visit, write, owner, target, fill):
    MenuItem.objects.create(target=target, labels={"en": "Résumé"})
    page = write(Kind.PAGE, title="CV", body="<!-- held back -->", record={"slug": "cv"})
    write(Kind.WORK, title="Unconfirmed", draft=True)
    assert "/cv/" not in visit("/en/").html + visit("/sitemap.xml").html
    assert visit("/en/cv/").one("meta", name="robots")["content"] == "noindex"
    if fill:
        write(**fill)
    else:
        page.body = "Auditor since 2019."
        page.save()
    assert ("/en/cv/", "Résumé") in PublicSite.load("en").menu() and "/en/cv/" in visit("/sitemap.xml").html
    assert "Auditor" in visit("/en/cv/").main


def test_the_pdf_stands_in_for_an_empty_cv(write):
    MenuItem.objects.create(target="cv/")
    write(Kind.PROFILE, title="Ada Quill", record={"file": "files/cv.pdf"})
    assert PublicSite.load("en").menu()[0] == ("/media/files/cv.pdf", "CV")
