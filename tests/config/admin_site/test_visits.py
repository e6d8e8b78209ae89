"""A browser that puts old values into a new page, even across a redirect. Real ones are in tests/browser."""

import re
from datetime import timedelta

import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.utils import timezone

from assistant.models import Controls, NoticeWording
from config.models import FormVisit, SavedForm
from records.admin.states import admin_url
from records.models import Kind, PrivateDetails, Record, Redirect, Translation
from records.upload_tokens import UploadToken
from tests.admin_users import Inputs, Person
from tests.config.admin_site.test_merging import CONTROLS, WORDING, clashes
from tests.records.admin.test_record_admin import page_of, translation_of

BROWSER = {"Accept": "text/html", "Referer": "http://testserver/admin/"}
NEW_SKILL = "/admin/records/cventry/add/?kind=skill"


class Tab:
    def __init__(self, person, address, headers=BROWSER):
        self.person, self.address, self.headers, self.typed = person, address, headers, {}
        self.back()

    def back(self):
        """Fetches the page again. What was typed stays, and hidden inputs are the new page's."""
        response = self.person.get(self.address, headers=self.headers, follow=True)
        self.address = response.redirect_chain[-1][0] if response.redirect_chain else self.address
        self.page, self.values = response.text, Inputs(response.text).values

    def save(self, **typed):
        self.typed |= typed
        page = self.person.save(self.address, self.values, **self.typed)
        if "errornote" in page:
            self.values, self.typed = Inputs(page).values, {}
        return page


@pytest.fixture
def partner(db):
    return Person(User.objects.create_superuser("partner"))


def test_every_form_that_adds_has_an_address_for_each_visit(owner):
    pages = [f"/admin/{model._meta.app_label}/{model._meta.model_name}/add/" for model in admin.site._registry]
    forms = [page for page in pages if 'name="opened"' in owner.get(page).text]
    assert len(forms) > 10
    for page in forms:
        assert f"{page}?visit=" in owner.get(page, headers=BROWSER)["Location"]


@pytest.mark.parametrize("reloaded", [False, True])
def test_old_values_in_a_new_page_clash_in_every_kind_of_form(owner, partner, editor, write, reloaded):
    text, profile = write(title="Terns"), write(Kind.PROFILE, title="Ada").record
    write(record=text.record, lang="fa", title="پرستو")
    PrivateDetails.objects.create(record=profile, phone="1")
    account = f"/admin/auth/user/{User.objects.get(username='editor').pk}/change/"
    for url, field, stored in [
        (page_of(text), "body", lambda: Translation.objects.get(pk=text.pk).body),
        (translation_of(text), "body", lambda: Translation.objects.get(lang="fa").body),
        (
            admin_url(Kind.PROFILE, "change", profile.pk),
            "private_details-0-phone",
            lambda: PrivateDetails.objects.get().phone,
        ),
        (CONTROLS, "never_say", lambda: Controls.objects.get().never_say),
        (WORDING, "unknown", lambda: NoticeWording.objects.get().text),
        (account, "first_name", lambda: User.objects.get(username="editor").first_name),
    ]:
        unchosen = {"user_permissions": None} if url == account else {}
        tab = Tab(owner, url)
        if reloaded:
            tab.back()
        tab.save(**{field: "Mine"}, **unchosen)
        partner.save(url, **{field: "Theirs"}, **unchosen)
        tab.back()
        assert len(clashes(tab.save())) == 1 and stored() == "Theirs", url
        assert not clashes(tab.save(**unchosen)) and stored() == "Mine", url


@pytest.mark.parametrize("reloaded", [False, True])
def test_a_page_that_was_withdrawn_again_stays_withdrawn(owner, partner, write, reloaded):
    tab = Tab(owner, url := page_of(write(title="Terns", draft=True)))
    if reloaded:
        tab.back()
    tab.save(status="published")
    partner.save(url, status="draft")
    tab.back()
    assert clashes(tab.save(title="Gulls")) and Translation.objects.get().draft


def test_back_to_correct_ones_own_save_is_no_clash(owner, write):
    tab = Tab(owner, page_of(write(title="Terns")))
    for title in ("Guls", "Gulls", "Gulls and terns"):
        assert not clashes(tab.save(title=title))
        tab.back()
    assert Translation.objects.get().title == "Gulls and terns"


def test_a_page_kept_whole_cannot_ignore_a_change_back(owner, write):
    tab = Tab(owner, page_of(write(title="Terns", draft=True)))
    tab.save(status="published")
    assert clashes(tab.save(status="draft"))
    tab.save()
    assert Translation.objects.get().draft
    assert "already saved" in tab.save()


def test_a_duplicated_tab_merges_and_its_twin_keeps_its_address(owner, write):
    first = Tab(owner, page_of(write(title="Terns")))
    second = Tab(owner, address := first.address)
    second.save(body="Second.")
    assert not clashes(first.save(title="Gulls"))
    assert Translation.objects.values_list("title", "body").get() == ("Gulls", "Second.")
    first.back()
    assert first.address == second.address == address


@pytest.mark.parametrize(
    ("url", "model", "field", "rest"),
    [
        (NEW_SKILL, Record, "title", {}),
        ("/admin/records/uploadtoken/add/", UploadToken, "name", {"published_at": "https://example.com"}),
        ("/admin/records/redirect/add/", Redirect, "old", {"new": "/en/"}),
    ],
)
@pytest.mark.parametrize("way", ["kept whole", "fetched again"])
def test_a_form_adds_a_second_time_only_when_told_twice(owner, url, model, field, rest, way):
    tab = Tab(owner, url)
    tab.back()
    tab.save(**{field: "/one/"}, **rest)
    if way == "fetched again":
        tab.back()
    page = tab.save(**{field: "/two/"})
    [link] = re.findall('already added this.*?href="(.*?)"', page)
    assert model.objects.count() == 1 and "/one" in owner.read(link)
    tab.save()
    assert model.objects.count() == 2


def test_a_late_repeat_of_an_add_does_not_claim_that_a_deleted_record_is_there(owner):
    tab = Tab(owner, NEW_SKILL)
    tab.save(title="Rust")
    Record.objects.all().delete()
    SavedForm.objects.update(time=timezone.now() - timedelta(minutes=2))
    assert 'value="Rust"' in tab.save()
    tab.save()
    assert Translation.objects.get().title == "Rust"


def test_a_bookmark_or_a_shared_address_begins_a_visit_of_its_own(owner, partner, write):
    address = Tab(owner, url := page_of(write(title="Terns"))).address
    partner.save(url, title="Gulls")
    for person, headers, title in [(partner, BROWSER, "Auks"), (owner, {"Accept": "text/html"}, "Skuas")]:
        tab = Tab(person, address, headers)
        assert tab.address != address and not clashes(tab.save(title=title))
    assert Translation.objects.get().title == "Skuas"


def test_old_visits_are_forgotten(owner):
    Tab(owner, NEW_SKILL)
    FormVisit.objects.update(time=timezone.now() - timedelta(days=31))
    Tab(owner, NEW_SKILL)
    assert FormVisit.objects.count() == 1
