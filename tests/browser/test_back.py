"""Back and Reload in the admin, where a browser puts old values into a page that it has fetched anew."""

import pytest
from django.contrib.auth.models import User

from records.models import Redirect, Translation
from tests.admin_users import Person
from tests.browser.tabs import ChromiumTab, FirefoxTab
from tests.records.admin.test_record_admin import page_of

SAVE, PUBLISHED = "[name=_save]", "[name=status][value=published]"


@pytest.fixture(params=["chromium", "chromium without scripts", "firefox"])
def tab(request, live_server):
    if request.param == "firefox":
        tab = FirefoxTab(request.getfixturevalue("firefox"), live_server.url)
    else:
        page = request.getfixturevalue("new_page")(java_script_enabled=request.param == "chromium")
        tab = ChromiumTab(page, live_server.url)
    tab.use_cookie("sessionid", Person(User.objects.create_superuser("owner")).cookies["sessionid"].value)
    return tab


@pytest.fixture
def colleague(tab):
    return Person(User.objects.create_superuser("colleague"))


def test_back_after_saving_keeps_what_a_colleague_did_since(tab, colleague, write):
    tab.open(url := page_of(write(title="Terns", body="First.", draft=True)))
    tab.type("#id_body", "Mine.")
    tab.tick(PUBLISHED)
    tab.choose("#id_original", "de")
    tab.press(SAVE)
    colleague.save(url, body="Mine. Theirs.", status="draft", original="fr")
    tab.back()
    tab.type("#id_title", "Gulls")
    tab.press(SAVE)
    stored = Translation.objects.values_list("title", "body", "draft", "lang").get()
    assert stored == ("Gulls", "Mine. Theirs.", True, "fr")


def test_back_after_adding_edits_what_was_added(tab):
    tab.open("/admin/records/redirect/add/")
    for old, button in [("/one/", "[name=_addanother]"), ("/two/", SAVE)]:
        tab.type("#id_old", old)
        tab.type("#id_new", "/en/")
        tab.press(button)
    tab.back()
    tab.type("#id_old", "/three/")
    tab.press(SAVE)
    assert {redirect.old.strip("/") for redirect in Redirect.objects.all()} == {"one", "three"}


def test_unsaved_words_never_overwrite_a_colleague(tab, colleague, write):
    url = page_of(write(title="Terns", body="First."))
    tab.open("/admin/records/article/")
    tab.press("#result_list tbody a")
    address = tab.address()
    tab.type("#id_body", "Mine.")
    tab.type("#id_summary", "Mine too.")
    colleague.save(url, body="Theirs.")
    tab.open("/admin/auth/")
    tab.back()
    assert tab.address() == address
    if tab.refills:
        tab.press(SAVE)
        assert "two versions" in tab.text() and Translation.objects.get().body == "Theirs."
        assert (tab.value("#id_body"), tab.value("#id_summary")) == ("Mine.", "Mine too.")
        tab.type("#id_body", "Theirs. Mine.")
    else:
        tab.reload()
        assert (tab.address(), tab.value("#id_body")) == (address, "Theirs.")
    tab.press(SAVE)
    assert Translation.objects.get().body == ("Theirs. Mine." if tab.refills else "Theirs.")


def test_back_after_a_delete_ticks_no_other_row(tab):
    Redirect.objects.bulk_create(Redirect(old=old, new="/en/") for old in ("/one", "/two"))
    tab.open("/admin/records/redirect/")
    tab.tick(".action-select")
    tab.press("#result_list tbody a")
    tab.press(".deletelink")
    tab.press("#content [type=submit]")
    for _page in ("confirmation", "form", "list"):
        tab.back()
    assert (tab.count(".action-select"), tab.count(".action-select:checked")) == (1, 0)
