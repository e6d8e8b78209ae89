import gettext
from decimal import Decimal
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from django.contrib import admin
from django.contrib.auth.models import User
from django.urls import reverse

from assistant.limits.budget import this_month
from assistant.models import Controls, Month
from records import history
from records.admin.states import admin_url
from records.models import Kind, PrivateDetails
from tests.admin_users import Person

ROOT = Path(__file__).parents[3]
WRITING = {
    "publication",
    "talk",
    "teaching",
    "news",
    "page",
    "menuitem",
    "redirect",
    "profile",
    "cventry",
    "casestudy",
    "article",
    "service",
    "answer",
}


def lists(wanted):
    names = [model._meta for model in admin.site._registry if wanted(model._meta.model_name)]
    return [reverse(f"admin:{opts.app_label}_{opts.model_name}_changelist") for opts in names]


def test_an_editor_reaches_only_the_writing(editor, asked):
    turn = asked("A visitor's secret")
    Month.objects.create(first_day=this_month(), spent=Decimal("4.56"))
    others = [reverse(f"admin:{name}") for name in ("inbox", "inbox_left", "console", "export_turns")]
    for url in [*lists(lambda name: name not in WRITING), *others, f"/admin/assistant/turn/{turn.pk}/change/"]:
        assert (editor.get(url).status_code, editor.post(url).status_code) == (403, 403), url
    assert editor.post(reverse("admin:switch")).status_code == 403 and not Controls.objects.exists()
    for url in ["/admin/", *lists(WRITING.__contains__)]:
        page = editor.read(url)
        assert "4.56" not in page and "/admin/assistant/" not in page


def test_private_details_are_the_owners_alone(owner, editor, write):
    record = write(Kind.PROFILE, title="Ada", record={"demo": True}).record
    PrivateDetails.objects.create(record=record, phone="07700 900123")
    page = admin_url(Kind.PROFILE, "change", record.pk)
    assert "900123" in owner.save(page, summary="Hello")
    assert "900123" not in editor.save(page, summary="Hi", **{"private_details-0-phone": "0"})
    assert "900123" not in "".join(history.Version.objects.values_list("serialized_data", flat=True))
    assert PrivateDetails.objects.get().phone == "07700 900123"


def test_staff_with_no_group_can_change_nothing(write):
    pk = write(title="Terns").record_id
    history.remember(pk)
    stranger = Person(User.objects.create_user("stranger", is_staff=True))
    views = [("translate", pk, "fa"), ("confirm", pk, "fa", "delete"), ("history", pk), ("deleted",), ("preview",)]
    for view in [*views, ("image",), ("version", history.versions_of(pk)[0].pk)]:
        assert stranger.post(admin_url(Kind.ARTICLE, *view)).status_code == 403, view
    assert stranger.post(admin_url(Kind.PROFILE, "demo")).status_code == 403


def test_a_null_character_in_an_address_is_a_bad_request(owner):
    assert owner.get("/admin/assistant/turn/?conversation=%00").status_code == 400


def test_a_new_user_is_an_editor(owner):
    owner.save("/admin/auth/user/add/", username="sam", password1="a long phrase 7", password2="a long phrase 7")
    sam = User.objects.get(username="sam")
    assert sam.is_staff and sam.has_perm("records.add_article") and not sam.has_perm("assistant.view_turn")


@pytest.mark.parametrize(("lang", "words"), [("en", "Your site"), ("fa", "سایت شما"), ("zh-hans", "您的网站")])
def test_every_list_opens_in_the_chosen_language(owner, lang, words):
    owner.post(reverse("admin:language"), {"language": lang})
    for url in ["/admin/", reverse("admin:inbox"), reverse("admin:console"), *lists(bool)]:
        assert words in owner.read(url), url


@pytest.mark.parametrize(
    "path",
    sorted([*ROOT.glob("[ar]*/locale/*/*/django.po"), *ROOT.glob("config/library_strings/locale/*/*/*.po")]),
    ids=lambda path: "-".join(path.parts[-5:-2:2]),
)
def test_each_catalog_is_complete_and_compiled(path):
    with path.open("rb") as source, path.with_suffix(".mo").open("rb") as binary:
        catalog, compiled = read_po(source), gettext.GNUTranslations(binary)
    assert not list(catalog.check())
    for message in filter(lambda message: message.id, catalog):
        if message.pluralizable:
            assert all(message.string) and compiled.ngettext(*message.id, 1) in message.string
        else:
            found = compiled.pgettext(message.context, message.id) if message.context else compiled.gettext(message.id)
            assert message.string and found == message.string
