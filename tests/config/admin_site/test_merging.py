"""Two people at one form."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from assistant.models import Controls, LabelledCase, LanguageControls, NoticeWording
from config.admin_site.saving import SharedEditing
from records.admin.states import admin_url
from records.models import Kind, PrivateDetails, Record, Translation
from tests.admin_users import Inputs, Person
from tests.records.admin.test_record_admin import NEW_ARTICLE, page_of, translation_of

CONTROLS = "/admin/assistant/controls/"
WORDING = "/admin/assistant/languagecontrols/?lang=en"


@pytest.fixture
def partner(db):
    return Person(User.objects.create_superuser("partner"))


def clashes(page):
    """The words of each clash that a page shows."""
    found = re.findall(r'<section class="clash">(.*?)</section>', page, re.S)
    return [" ".join(re.sub("<[^>]*>", " ", clash).split()) for clash in found]


def test_every_model_gets_it():
    assert all(isinstance(found, SharedEditing) for found in admin.site._registry.values())


@pytest.mark.parametrize("kind", [Kind.ARTICLE, Kind.ANSWER])
def test_a_stale_form_saves_only_what_its_user_changed(editor, owner, write, kind):
    text = write(kind, title="Terns", summary="One.", body="First.")
    opened = editor.open(page_of(text))
    owner.save(page_of(text), body="First.\r\n\r\nSecond.", status="draft", excluded="on", position="4")
    for summary in ("Two.", "Two."):
        assert "errornote" not in editor.save(page_of(text), opened, summary=summary)
    found = Translation.objects.values_list("summary", "body", "draft", "record__excluded", "record__position")
    assert found.get() == ("Two.", "First.\n\nSecond.", True, True, 4)


def test_a_clash_shows_both_versions_and_is_settled_by_the_next_save(editor, owner, partner, write):
    url = page_of(write(title="Terns", body="First."))
    opened = editor.open(url)
    owner.save(url, body="The owner wrote")
    partner.save(url, title="Gulls")
    page = editor.save(url, opened, body="The editor wrote", summary="Mine.")
    [clash] = clashes(page)
    assert re.search("On the site · owner .* The owner wrote Yours, not saved · editor The editor wrote", clash)
    assert clashes(editor.save(url, opened, body="The editor wrote", summary="Mine."))  # a double click settles nothing
    partner.save(url, body="The partner wrote")
    page = editor.save(url, Inputs(page).values)
    assert re.search("partner .* The partner wrote", clashes(page)[0])
    assert not clashes(editor.save(url, Inputs(page).values))
    assert Translation.objects.values_list("title", "summary", "body").get() == ("Gulls", "Mine.", "The editor wrote")


def test_the_same_change_by_both_is_no_clash(editor, owner, write):
    opened = editor.open(url := page_of(write(title="Terns")))
    owner.save(url, title="Gulls")
    assert "errornote" not in editor.save(url, opened, title="Gulls")


def test_two_people_begin_one_translation(editor, owner, write):
    opened = editor.open(url := translation_of(write(title="Terns")))
    owner.save(url, title="پرستو", summary="یک")
    editor.save(url, opened, title="پرستو", body="دو")
    assert Translation.objects.values_list("summary", "body").get(lang="fa") == ("یک", "دو")


def test_a_new_time_does_not_pass_over_someone_elses_status(editor, owner, write):
    text = write(title="Terns", publish_at=timezone.now() + timedelta(days=1))
    opened = editor.open(page_of(text))
    owner.post("/admin/records/article/", {"action": "unpublish", "_selected_action": text.record_id})
    [clash] = clashes(editor.save(page_of(text), opened, publish_at="2999-01-01T10:00"))
    assert re.search("owner Draft .* editor Scheduled", clash) and Translation.objects.get().draft


def test_a_form_from_before_an_upgrade_overwrites_nothing(editor, write):
    page = editor.save(page_of(write(title="Terns")), opened="2026-01-01T00:00:00+00:00 False", title="Gulls")
    assert len(clashes(page)) == 1 and Translation.objects.get().title == "Terns"


def test_stale_controls_keep_the_switch_and_both_lists(owner, partner):
    owner.save(CONTROLS, never_say="Old\r\nKept")
    opened, again = owner.open(CONTROLS), owner.open(CONTROLS)
    partner.save(CONTROLS, never_say="Old\r\nKept\r\nAcme")
    partner.post(f"{CONTROLS}switch/")
    owner.save(CONTROLS, opened, refused_phrases="lawsuit")
    owner.save(CONTROLS, again, never_say="Kept\r\nZenith")
    stored = Controls.objects.values_list("enabled", "never_say", "refused_phrases").get()
    assert stored == (False, "Kept\nAcme\nZenith", "lawsuit")


def test_stale_wording_keeps_the_rest_and_shows_a_clash(owner, partner):
    opened = owner.open(WORDING)
    partner.save(WORDING, unknown="No idea.", name_spellings="Neela")
    opened["suggested_questions"] = "Why?"
    owner.save(WORDING, opened)
    assert LanguageControls.objects.values_list("name_spellings", "suggested_questions").get() == ("Neela", "Why?")
    assert re.search("partner .* No idea. .* owner Pass.", clashes(owner.save(WORDING, opened, unknown="Pass."))[0])
    assert NoticeWording.objects.get().text == "No idea."


def test_a_stale_account_form_does_not_let_someone_back_in(owner, partner, editor):
    url = f"/admin/auth/user/{User.objects.get(username='editor').pk}/change/"
    opened = owner.open(url) | {"user_permissions": None}
    assert "errornote" not in partner.save(url, is_active=None, groups=None, user_permissions=None)
    assert "errornote" not in owner.save(url, opened, first_name="Ida")
    assert User.objects.values_list("first_name", "is_active", "groups").get(username="editor") == ("Ida", False, None)


def test_inline_forms_and_labelled_cases_merge_too(owner, partner, write):
    details = PrivateDetails.objects.create(record=write(Kind.PROFILE, title="Ada").record, phone="1")
    opened = owner.open(url := admin_url(Kind.PROFILE, "change", details.record_id))
    partner.save(url, **{"private_details-0-phone": "2"})
    owner.save(url, opened, **{"private_details-0-address": "Quay 3"})
    assert PrivateDetails.objects.values_list("phone", "address").get() == ("2", "Quay 3")

    case = LabelledCase.objects.create(lang="en", question="Where?", expect="answer", docs=["resume"])
    opened = owner.open(url := f"/admin/assistant/labelledcase/{case.pk}/change/")
    partner.save(url, facts="Brest")
    owner.save(url, opened, question="Where to?")
    assert LabelledCase.objects.values_list("question", "facts", "docs").get() == ("Where to?", ["Brest"], ["resume"])


def test_a_double_click_adds_one_record(transactional_db):
    user = User.objects.create_superuser("owner")
    url, clients = "/admin/records/cventry/add/?kind=skill", [Person(user), Person(user)]
    sent = clients[0].open(url) | {"title": "Rust"}

    def click(client):
        try:
            return client.post(url, sent)["Location"]
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        assert set(pool.map(click, clients)) == {"/admin/records/cventry/"}
    assert Record.objects.count() == 1
    clients[0].save(url, title="Rust")  # a new form is a new record
    assert Record.objects.count() == 2


def test_a_form_that_was_refused_can_be_sent_again(editor):
    page = editor.save(NEW_ARTICLE, body="Words")
    editor.save(NEW_ARTICLE, Inputs(page).values, title="Terns")
    assert Translation.objects.get().body == "Words"
