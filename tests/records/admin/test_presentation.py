import json
import re
from datetime import timedelta
from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from records.admin.states import admin_url
from records.models import Kind, Look, MenuItem, Record, Redirect, Translation
from records.pages.layout import PublicSite
from records.presentation import palettes
from records.transfer import export_site, import_site
from tests.admin_imports import imported, reviewed
from tests.records.transfer.generated.invented_sites import AL_FOLIO, PDF
from tests.records.transfer.sites import picture

LOOK, MENU, REDIRECTS = (f"/admin/records/{name}/" for name in ("look", "menuitem", "redirect"))


def menu(lang="en"):
    return [label for _, label in PublicSite.load(lang).menu()]


@pytest.mark.parametrize(("palette", "dark"), list(product(palettes.PALETTES, [False, True])))
def test_every_palette_can_be_read(palette, dark):
    for ink in ("ink", "soft", "accent"):
        assert palettes.accent_contrast(palettes.colours(palette, dark)[ink], palette, dark) >= 4.5
    assert palettes.accent_contrast(palettes.readable("#1c5c49", palette, dark), palette, dark) >= 4.5
    assert palettes.contrast("#000000", "#ffffff") == pytest.approx(21)


def test_a_pale_accent_is_refused_with_one_that_passes(owner):
    better = re.search(r"Try (#\w+)", owner.save(LOOK, accent="#ffcc00"))[1]
    assert not Look.objects.exists()
    owner.save(LOOK, accent=better)
    assert f"--accent: light-dark({better}" in Client().get("/look.css").text


def test_the_look_shows_at_once_and_moves_with_an_export(owner, write, visit, tmp_path):
    write(Kind.ARTICLE, title="Tides")
    write(Kind.SERVICE, title="Surveys")
    sections = {f"home_sections_{place}": "" for place in range(9)} | {"home_sections_0": "article"}
    logo = SimpleUploadedFile("logo.png", picture())
    owner.save(
        LOOK, palette="slate", typeface="sans", uncropped="on", stylesheet="h1 { color: red }", logo=logo, **sections
    )
    home = visit("/en/")
    assert "Tides" in home.main and "Surveys" not in home.main
    assert Client().get(home.one("img", class_="logo")["src"]).status_code == 200
    styles = Client().get("/look.css").text
    assert styles.endswith("h1 { color: red }\n") and "#f4f7fa" in styles and "aspect-ratio: auto" in styles
    export_site(tmp_path / "out")
    Look.objects.all().delete()
    import_site(tmp_path / "out")
    assert Client().get("/look.css").text == styles and Look.objects.get().home_sections == ["article"]


def test_a_stale_look_page_saves_only_its_own_change(owner):
    stale = owner.open(LOOK)
    owner.save(LOOK, palette="plum", home_sections_0="work")
    owner.save(LOOK, stale, typeface="mono")
    look = Look.objects.get()
    assert (look.palette, look.typeface, look.home_sections[0]) == ("plum", "mono", "work")


def test_the_menu_is_renamed_ordered_hidden_and_pointed_elsewhere(editor, write):
    write(Kind.ARTICLE, title="Tides")
    write(Kind.PAGE, title="Now", record={"slug": "now"})
    editor.read(MENU)
    items = MenuItem.objects.in_bulk(field_name="target")
    editor.save(f"{MENU}{items['articles/'].pk}/change/", label_en="Blog")
    editor.post(MENU, {"action": "move_up", "_selected_action": items["now/"].pk})
    editor.post(MENU, {"action": "hide", "_selected_action": items["contact/"].pk})
    editor.save(f"{MENU}add/", target="https://lab.example/", label_en="Lab")
    assert (menu(), menu("de")) == (["Now", "Blog", "Lab"], ["Now", "Artikel", "Lab"])
    assert "errorlist" in editor.save(f"{MENU}add/", target="javascript:alert(1)", label_en="No")
    editor.save(admin_url(Kind.PAGE, "change", Record.objects.get(slug="now").pk), slug="today")
    assert PublicSite.load("en").menu()[0] == ("/en/today/", "Now")
    Translation.objects.filter(title="Now").update(draft=True)
    assert menu() == ["Blog", "Lab"]


def test_a_deleted_or_repointed_item_does_not_come_back(editor, write, tmp_path):
    write(Kind.ARTICLE, title="Tides")
    now = write(Kind.PAGE, title="Now", record={"slug": "now"}).record
    editor.read(MENU)
    items = MenuItem.objects.in_bulk(field_name="target")
    editor.save(f"{MENU}{items['now/'].pk}/delete/")
    editor.save(f"{MENU}{items['articles/'].pk}/change/", target="https://blog.example/", label_en="Articles")
    editor.save(admin_url(Kind.PAGE, "change", now.pk), slug="today")
    assert "today/" not in editor.read(MENU) and menu() == ["Articles", "Contact"]
    export_site(tmp_path / "site")
    exported = json.loads((tmp_path / "site" / "site.json").read_text())["menu"]
    assert {"articles/", "today/"} <= {item["target"] for item in exported if item.get("hidden")}
    editor.save(f"{MENU}add/", target="today/")
    assert menu() == ["Articles", "Contact", "Now"]


def test_a_post_with_no_date_stands_where_it_was_published(editor, write):
    imported = write(title="Undated")
    write(title="Old", record={"date": "2020"})
    write(title="Scheduled", publish_at=timezone.now() - timedelta(days=3))
    editor.save(admin_url(Kind.ARTICLE, "change", imported.record_id), summary="Edited.")
    editor.save(admin_url(Kind.ARTICLE, "add"), title="New")
    new = Record.objects.get(slug="new", date="")
    editor.save(admin_url(Kind.ARTICLE, "change", new.pk), status="published")
    assert Record.objects.get(pk=new.pk).date == timezone.localdate().isoformat()
    titles = ["New", "Scheduled", "Old", "Undated"]
    for path in ("/en/articles/", "/en/feed.xml"):
        assert list(dict.fromkeys(re.findall(f">({'|'.join(titles)})<", Client().get(path).text))) == titles


def test_a_publications_tabs_stay_among_the_publications(editor, write):
    page = f"/admin/records/publication/{write(Kind.PUBLICATION, title='Ebb').record_id}/"
    assert f'href="{page}in/fa/"' in editor.read(f"{page}change/")
    assert f'href="{page}change/"' in editor.read(f"{page}in/fa/")


def test_redirects_are_edited_and_never_loop(editor):
    editor.save(f"{REDIRECTS}add/", old="https://omar.example/Old%20Post.html?x=1", new="/en/cv/")
    assert Client().get("/old post/")["Location"] == "/en/cv/"
    for old, new in [("/old post", "/en/"), ("/a", "/a/"), ("/b", "//elsewhere.example")]:
        assert "errorlist" in editor.save(f"{REDIRECTS}add/", old=old, new=new)
    Redirect.objects.bulk_create([Redirect(old="/a", new="/b"), Redirect(old="/b", new="/a")])
    assert Client().get("/a").status_code == 404


def test_a_publication_is_written_with_its_pdf(editor):
    add, sent = (
        "/admin/records/publication/add/",
        {"title": "Ebb", "authors": "Omar Vell\nAda Quill", "doi": "doi:10.1234/a"},
    )
    assert "is not a PDF" in editor.save(add, file=SimpleUploadedFile("a.pdf", b"<html>"), **sent)
    editor.save(add, file=SimpleUploadedFile("a.pdf", PDF), status="published", **sent)
    record = Record.objects.get()
    assert (record.slug, record.authors, record.doi) == ("ebb", ["Omar Vell", "Ada Quill"], "10.1234/a")
    assert Client().get(record.file.url)["Content-Type"] == "application/pdf"
    editor.save(admin_url(Kind.PUBLICATION, "change", record.pk), status="draft")
    assert Client().get(record.file.url).status_code == 404


def test_a_page_cannot_take_the_address_of_search(editor):
    assert "already has the address" in editor.save("/admin/records/page/add/", title="Search")


def test_the_owner_unticks_items_before_anything_is_public(owner):
    job = reviewed(owner, AL_FOLIO)
    assert not Record.objects.exists()
    imported(owner, job, ticked=sorted(set(owner.open(job)["ticked"]) - {"page/shed", "work/0#"}))
    imported(owner, reviewed(owner, AL_FOLIO))
    titles = set(Translation.objects.public().values_list("title", flat=True))
    assert "Ebb" in titles and not titles & {"My shed", "Surveyor"}
