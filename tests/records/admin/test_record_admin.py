from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import escape
from hypothesis import given, settings
from hypothesis import strategies as st

from content.models import Chunk
from content.vectors.pending import embed_pending
from records.admin.fields import TagsField
from records.admin.forms import slug_for
from records.admin.states import admin_url, language_states
from records.models import CV_KINDS, FormerSlug, Kind, PrivateDetails, Record, Translation

NEW_ARTICLE = "/admin/records/article/add/"
ARTICLES = "/admin/records/article/"


def page_of(text):
    return admin_url(text.record.kind, "change", text.record_id)


def translation_of(text, lang="fa"):
    return admin_url(text.record.kind, "translate", text.record_id, lang)


def state(text, lang="fa"):
    record = Record.objects.get(pk=text.record_id)
    return next(found.state for found in language_states(record) if found.language.code == lang)


def test_a_new_article_is_a_draft_until_published(editor):
    editor.save(NEW_ARTICLE, title="Counting terns", body="One line.\r\n\r\nAnother.", tags="birds، sea，maps, birds")
    text = Translation.objects.get()
    assert (text.record.slug, text.body, text.tags) == (
        "counting-terns",
        "One line.\n\nAnother.",
        ["birds", "sea", "maps"],
    )
    assert text.draft and not Chunk.objects.exists()
    assert "being indexed" in editor.save(page_of(text), status="published")
    embed_pending()
    assert 'class="badge indexed"' in editor.read(ARTICLES)
    assert 'class="badge excluded"' in editor.save(page_of(text), excluded="on")
    assert not Chunk.objects.for_assistant().exists()


def test_saving_every_demo_record_unchanged_changes_nothing(owner, demo):
    def rows():
        texts = [{**row, "updated": None} for row in Translation.objects.order_by("pk").values()]
        return texts, list(Record.objects.order_by("pk").values()), list(PrivateDetails.objects.order_by("pk").values())

    before = rows()
    for record in Record.objects.order_by("kind", "pk").distinct("kind"):
        assert "errornote" not in owner.save(admin_url(record.kind, "change", record.pk))
        if record.translations.filter(lang="fa").exists():
            assert "errornote" not in owner.save(admin_url(record.kind, "translate", record.pk, "fa"))
    assert rows() == before


def test_awkward_imported_values_survive_a_save(owner, write):
    awkward = {"title": "Two\nlines ", "body": "\n    code\n", "tags": ["Cloud (AWS, GCP)"], "highlights": ["a\nb"]}
    text = write(**awkward)
    owner.save(page_of(text), summary="New")
    assert Translation.objects.values("summary", *awkward).get() == {"summary": "New", **awkward}


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text("ab ,،，é(", min_size=1).map(str.strip).filter(bool), unique=True))
def test_tags_read_back_as_shown(tags):
    field = TagsField()
    assert field.to_python(field.prepare_value(tags)) == tags


@pytest.mark.parametrize(
    ("title", "slug"), [("Héllo, World!", "héllo-world"), ("پیش‌بینی فروش", "پیش-بینی-فروش"), ("नमस्ते", "नमस्ते")]
)
def test_the_address_follows_the_title(title, slug):
    assert slug_for(title) == slug


def test_each_section_of_the_cv_has_its_own_form(editor):
    url = "/admin/records/cventry/add/"
    assert "What are you adding?" in editor.read(url)
    for kind in CV_KINDS:
        editor.save(f"{url}?kind={kind}", title=f"A {kind}")
    assert sorted(Translation.objects.values_list("record__kind", flat=True)) == sorted(CV_KINDS)
    assert Translation.objects.get(draft=True).record.kind == Kind.PUBLICATION
    assert "Employer" in editor.read(f"{url}?kind=work")
    assert "start" not in editor.open(f"{url}?kind=skill")


def test_dates_keep_their_precision_in_any_digits(editor):
    editor.save("/admin/records/cventry/add/?kind=work", title="Analyst", start="۲۰۱۸/۳", end="۲۰۱۸")
    assert Record.objects.values_list("start", "end").get() == ("2018-03", "2018")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"start": "۱۴۰۲"}, "not a Gregorian date"),
        ({"start": "2021-02-30"}, "is not a date"),
        ({"start": "01/02/2024"}, "the day or the month first"),
        ({"start": "2021", "end": "2020-12"}, "end is before the start"),
        ({"slug": "taken"}, "already has the address"),
        ({"title": "???"}, "give the page an address"),
        ({"status": "scheduled"}, "Choose a time in the future"),
        ({"status": "published", "publish_at": "2999-01-01T10:00"}, "You have set a time"),
        ({"tags": "a\0b"}, "ull character"),
        ({"summary": "a\0b"}, "ull character"),
        ({"url": "javascript:alert(1)"}, "valid URL"),
        ({"original": "xx"}, "valid choice"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(editor, write, typed, message):
    write(Kind.CASE_STUDY, record={"slug": "taken"}, title="Other")
    page = editor.save("/admin/records/casestudy/add/", **{"title": "Mine", "body": "Hours of work", **typed})
    assert message in page and "Hours of work" in page
    assert Record.objects.count() == 1


def test_each_language_has_its_own_schedule(editor, write):
    text = write(title="Terns")
    soon = timezone.now() + timedelta(days=1)
    editor.save(translation_of(text), title="پرستو", status="scheduled", publish_at=f"{soon:%Y-%m-%dT%H:%M}")
    assert [found.lang for found in Translation.objects.public()] == ["en"]
    editor.save(translation_of(text), status="published")
    assert "Still public in: فارسی" in editor.save(page_of(text), status="draft")
    assert [found.lang for found in Translation.objects.public()] == ["fa"]


def test_a_new_translation_of_a_draft_is_a_draft(editor, write):
    editor.save(translation_of(write(title="Secret", draft=True)), title="راز")
    assert Translation.objects.count() == 2 and not Translation.objects.public()


def test_a_translation_is_current_only_when_someone_says_so(editor, write):
    text = write(title="Terns", body="A team of 9.")
    assert state(text) == "missing"
    editor.save(translation_of(text), title="پرستو", body="تیمی ۹ نفره.")
    assert state(text) == "current" and "figures-differ" not in editor.read(translation_of(text))
    page = editor.save(page_of(text), body="A team of 6.")
    assert "Now outdated: فارسی" in page and "The figures differ in: فارسی" in page
    page = editor.save(translation_of(text), title="پرستوها")
    assert state(text) == "outdated" and "does not have: 9" in page and "leaves out: 6" in page
    assert "Terns" in editor.read(f"{ARTICLES}?state=outdated")
    editor.save(translation_of(text), body="تیمی ۶ نفره.", matches="on")
    assert state(text) == "current"


def test_a_translation_matches_the_original_that_its_writer_saw(editor, owner, write):
    text = write(title="Terns")
    opened = editor.open(translation_of(text))
    owner.save(page_of(text), title="Gulls")
    editor.save(translation_of(text), opened, title="پرستو")
    assert state(text) == "outdated"


def test_the_forms_read_the_dates_that_the_importer_reads(editor):
    editor.save("/admin/records/cventry/add/?kind=work", title="Analyst", start="March 2018", end="Present")
    assert Record.objects.values_list("start", "end").get() == ("2018-03", "")


def test_whatever_was_imported_can_be_edited_and_unpublished(owner, load):
    links = [{"network": "Mail", "url": "mailto:ada@example.com"}]
    job = {"name": "Tidewell", "startDate": "2021", "endDate": "2019"}
    long = f"---\ntitle: Long\n---\n{'<!-- ' + 'x' * 300_000} -->"
    load({"resume.json": {"basics": {"name": "Ada", "profiles": links}, "work": [job]}, "articles/a.md": long})
    for text in Translation.objects.all():
        owner.save(page_of(text), status="draft")
    assert not Translation.objects.public()
    article, profile = (Translation.objects.get(title=title) for title in ("Long", "Ada"))
    assert "errornote" not in owner.save(page_of(article), body=f"{article.body} More.")
    assert "limit of 2 MB" in owner.save(page_of(article), body="é" * 1_100_000)
    owner.save(page_of(profile), links_network=["Post", "", ""])
    assert Record.objects.get(kind=Kind.PROFILE).links == [links[0] | {"network": "Post"}]


def test_typed_braces_are_shown_and_indexed(editor, client):
    typed = "Write {{ name }} or {% if x %} in a List<String>."
    editor.save(NEW_ARTICLE, title="Tags", body=typed, status="published")
    assert escape(typed) in client.get("/en/articles/tags/").text
    assert Chunk.objects.get(part="body").embedded_text.endswith(typed)


def test_translating_only_a_jobs_title_keeps_its_employer(editor, client, write):
    editor.save(translation_of(write(Kind.WORK, title="Surveyor", organisation="Tidewell")), title="نقشه‌بردار")
    assert "Tidewell" in client.get("/fa/cv/").text


def test_a_figure_spelled_out_in_a_translation_is_the_same_figure(editor, write):
    text = write(title="Terns", body="We counted 9 nests and 3,750 eggs.")
    page = editor.save(translation_of(text, "fr"), title="Sternes", body="Nous avons compté neuf nids et 3 750 œufs.")
    assert "Saved the translation" in page and "figures-differ" not in page


def test_the_original_can_be_relabelled_or_replaced(editor, write):
    text = write(title="Seeschwalben")
    editor.save(page_of(text), original="de")
    assert Translation.objects.values_list("lang", "record__original").get() == ("de", "de")
    editor.save(translation_of(text, "en"), title="Terns")
    assert "valid choice" in editor.save(page_of(text), original="en")
    editor.save(translation_of(text, "en") + "promote/")
    assert (state(text, "en"), state(text, "de")) == ("original", "current")


def test_a_changed_address_is_remembered(editor, write):
    text = write(title="Terns", record={"slug": "old"})
    editor.save(page_of(text), slug="new")
    assert FormerSlug.objects.values_list("slug", "record__slug").get() == ("old", "new")


def test_the_profile_has_links_and_stays_single(owner):
    url = "/admin/records/profile/add/"
    links = {"links_network": ["Code", ""], "links_username": ["", ""], "links_url": ["javascript:alert(1)", ""]}
    assert "not a web address" in owner.save(url, title="Ada", **links)
    owner.save(url, title="Ada", **links | {"links_url": ["https://example.org/ada", ""]})
    assert Record.objects.get().links == [{"network": "Code", "url": "https://example.org/ada"}]
    assert owner.get(url).status_code == 403


def test_bulk_actions_reach_the_index(editor, write):
    texts = [write(title=title, body="Words.") for title in ("One", "Two", "Three")]
    for action, text in zip(("unpublish", "exclude_records", "delete_selected"), texts, strict=True):
        editor.post(ARTICLES, {"action": action, "_selected_action": text.record_id, "post": "yes"})
    assert not Chunk.objects.for_assistant().exists()
    assert Record.objects.count() == 2


def test_an_editors_markup_stays_text(editor, write):
    markup = "<script>alert(1)</script>"
    text = write(title=markup, summary=markup, tags=[markup])
    editor.save(translation_of(text), title=markup)
    pages = [
        ARTICLES,
        page_of(text),
        translation_of(text),
        *(admin_url("article", v, text.record_id) for v in ("history", "delete")),
    ]
    for page in [*map(editor.read, pages), editor.save(page_of(text), body="x")]:
        assert markup not in page
    assert "<script" not in editor.post(f"{ARTICLES}preview/", {"text": markup}).json()["html"]


def test_a_renamed_demo_record_is_the_owners(owner, demo):
    profile = Record.objects.get(kind=Kind.PROFILE)
    owner.save(admin_url(Kind.PROFILE, "change", profile.pk), title="Ada Vale")
    assert "now stand under your name" in owner.read("/admin/")
    article = Record.objects.filter(kind=Kind.ARTICLE, original="en", translations__draft=False)[0]
    owner.save(admin_url(Kind.ARTICLE, "change", article.pk), summary="My own words")
    assert article.slug in owner.save("/admin/records/profile/remove-demo/")
    assert Translation.objects.get(draft=True).summary == "My own words"
    assert [text.title for text in Translation.objects.public()] == ["Ada Vale"]
    assert not PrivateDetails.objects.exists()
    assert "Remove the demo" not in owner.read("/admin/")


def test_an_empty_form_gets_its_errors(admin_client):
    response = admin_client.post("/admin/records/article/add/", {})
    assert (response.status_code, "original" in response.context["adminform"].form.errors) == (200, True)
