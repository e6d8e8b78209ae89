"""What was done in the admin outlasts an import, and the report says what is stored."""

import re

import pytest

from config.launcher.stack import DEMO
from records.admin.states import admin_url
from records.models import Kind, Look, MenuItem, PrivateDetails, Record, Redirect, Translation
from records.transfer import export_site, import_site
from tests.admin_imports import imported, reviewed
from tests.admin_users import owner  # noqa: F401
from tests.records.transfer.sites import JOBS, JOBS_FA, RESUME, edit, page, read_files, text, warned

pytestmark = pytest.mark.usefixtures("db")
BOTH = {"articles/a.md": page(), "articles/a.de.md": page("title: Gezeiten")}


@pytest.fixture
def admin(request):
    return request.getfixturevalue("owner")


def delete(admin, row, part):
    admin.post(f"/admin/records/{part}/{row.pk}/delete/", {"post": "yes"})
    assert not type(row).objects.filter(pk=row.pk)


def restore(admin, listing, place=0):
    admin.post(re.findall(r'href="([^"]*/versions/\d+/)"', admin.read(listing))[place])


def arranged(css="a {}", label="Blog", target="/en/cv/"):
    menu = [{"target": "articles/", "labels": {"en": label, "fr": "Carnet"}}]
    return {"site.json": {"look": {"stylesheet": css}, "menu": menu, "redirects": {"/old": target}}}


def test_the_look_the_menu_and_redirects_have_the_rule_and_the_history_of_texts(load, admin):
    load(arranged())
    item, redirect = MenuItem.objects.get(), Redirect.objects.get()
    admin.save("/admin/records/look/", stylesheet="b {}")
    admin.save(f"/admin/records/menuitem/{item.pk}/change/", label_de="Beiträge", label_fr="Billets")
    admin.save(f"/admin/records/redirect/{redirect.pk}/change/", new="/en/contact/")
    assert not load(arranged()).changed
    assert not load(arranged(label="Notes")).warnings
    assert MenuItem.objects.get(pk=item.pk).labels == {"en": "Notes", "de": "Beiträge", "fr": "Billets"}
    assert warned(load(arranged("c {}", "Notes", "/en/"))).count("It replaces an edit made in the admin") == 2
    assert (Look.current().stylesheet, Redirect.objects.get().new) == ("c {}", "/en/")
    assert "/admin/records/look/1/history/" in admin.read("/admin/records/look/")
    restore(admin, "/admin/records/look/1/history/", 1)
    restore(admin, f"/admin/records/redirect/{redirect.pk}/history/", 1)
    assert not load(arranged("c {}", "Notes", "/en/")).changed
    assert (Look.current().stylesheet, Redirect.objects.get().new) == ("b {}", "/en/contact/")


def test_what_was_deleted_stays_deleted_until_it_is_asked_for(load, admin):
    files = arranged() | BOTH | {"articles/b.md": page(), "resume.json": RESUME}
    load(files)
    edit(job := Translation.objects.get(organisation="Tidewell"), title="Chief", organisation="Tidewell Ltd")
    delete(admin, job.record, "cventry")
    delete(admin, text(slug="b").record, "article")
    delete(admin, Redirect.objects.get(), "redirect")
    delete(admin, MenuItem.objects.get(), "menuitem")
    admin.post(admin_url(Kind.ARTICLE, "confirm", text(slug="a").record_id, "de", "delete"))
    report = load(files)
    assert not report.changed and len(report.still_deleted) == 5 and len(report.items) == 3
    another = RESUME | {"work": [*JOBS, {"name": "Quay", "position": "Surveyor"}]}
    assert load(files | {"resume.json": another}).added == ["work: Surveyor · Quay"]
    restore(admin, "/admin/records/article/deleted/")
    restore(admin, "/admin/records/redirect/deleted/")
    assert len(load(files).still_deleted) == 3 and Redirect.objects.get()
    assert not load(files, undelete=True).still_deleted and text("de", slug="a") and MenuItem.objects.get()


def test_a_page_that_an_import_removed_comes_back_with_its_file(load):
    load(BOTH | {"articles/b.md": page()})
    load(BOTH, prune=True)
    assert load(BOTH | {"articles/b.md": page()}).added == ["articles/b"]


def test_translations_follow_their_original_after_export_and_import(load, admin, tmp_path):
    load(BOTH | {"articles/a.fr.md": page("title: Marées"), "resume.json": RESUME, "resume.fa.json": {"work": JOBS_FA}})
    edit(text("fr", slug="a"), follows=False)
    edit(text(slug="a").record, unlisted=True, expires_at="2999-01-01T00:00Z")
    export_site(tmp_path / "first")
    Record.objects.all().delete()
    import_site(tmp_path / "first")
    export_site(tmp_path / "second")
    assert read_files(tmp_path / "first") == read_files(tmp_path / "second") and text(slug="a").record.unlisted
    job = Translation.objects.get(organisation="Tidewell").record
    for record in (text(slug="a").record, job):
        admin.save(admin_url(record.kind, "change", record.pk), status="draft")
    assert [one.lang for one in Translation.objects.reachable().filter(record__slug="a")] == ["fr"]
    assert not job.translations.all().reachable()


def test_a_new_translation_does_not_publish_a_withdrawn_page(load):
    load({"articles/a.md": page()})
    edit(text(), draft=True)
    load(BOTH)
    assert not Translation.objects.reachable()


def test_the_report_names_the_owner_whom_the_profile_keeps(load):
    load({"resume.json": RESUME})
    report = load({"_config.yml": "author: {name: Ada Quill}", "_posts/2020-01-01-a.md": page()})
    assert report.person == text(kind="profile").title == "Omar Vell" and "“Ada Quill”" in warned(report)


def test_the_report_calls_no_page_a_draft_that_the_admin_has_published(load):
    files = {"_config.yml": "exclude: [a.md]", "a.md": page()}
    assert "It is a draft" in warned(load(files))
    edit(text(), draft=False)
    assert "draft" not in warned(load(files)) and text().standing == "published"


def test_a_kept_demo_is_not_called_removed(load):
    import_site(DEMO / "resume.json", demo=True)
    summary = " ".join(load({"resume.json": RESUME}, remove_demo=False).summary())
    assert "stay as drafts" in summary and "is removed" not in summary


def test_a_scheduled_post_is_reviewed_as_one_and_can_be_held_back(admin):
    job = reviewed(admin, {"articles/a.md": page("title: Soon\ndate: 2999-01-01")})
    assert "Article: 1 (scheduled: 1)" in admin.read(job) and admin.open(job)["ticked"] == ["article/a"]
    assert not Record.objects.exists()
    assert "Article: 1 (draft: 1)" in imported(admin, job, ticked=[]) and text().draft


def test_a_private_detail_that_was_typed_stays_beside_the_files(load):
    load({"resume.json": {"basics": {"name": "Omar", "phone": "555 0100"}}})
    edit(PrivateDetails.objects.get(), phone="555 0111")
    assert "Check them" in warned(load({"resume.json": {"basics": {"name": "Omar", "phone": "555 0122"}}}))
    assert PrivateDetails.objects.get().phone == "555 0111; 555 0122"


def test_a_restored_page_has_its_old_addresses_again(load, admin, client):
    load({"articles/a.md": page("title: A\nformer_slugs: [old]")})
    delete(admin, text().record, "article")
    restore(admin, "/admin/records/article/deleted/")
    assert client.get("/en/articles/old/")["Location"] == "/en/articles/a/"


@pytest.mark.parametrize("front", ["", "follows_original: true"])
def test_a_draft_translation_follows_only_if_its_file_says_so(load, admin, front):
    load({"articles/a.md": page("title: A\ndraft: true"), "articles/a.de.md": page(f"title: B\ndraft: true\n{front}")})
    admin.save(admin_url(Kind.ARTICLE, "change", text().record_id), status="published")
    assert (text("de").standing == "published") == bool(front)
