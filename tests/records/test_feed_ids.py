from importlib import import_module

import feedparser
import pytest
from django.apps import apps

from records.models import Kind, Record, Translation
from records.transfer import import_site
from records.transfer.export.write import export_site

migration = import_module("records.migrations.0018_feed_ids")


@pytest.fixture
def ids(client):
    return lambda: {entry.title: entry.id for entry in feedparser.parse(client.get("/en/feed.xml").content).entries}


def rename(text, slug):
    text.record.slug = slug
    text.record.save()
    text.save()


def test_an_id_outlasts_its_slug_its_domain_and_an_export(write, ids, settings, tmp_path):
    text = write(title="Ebb", record={"slug": "ebb"})
    given = ids()["Ebb"]
    settings.SITE_URL = "https://new.example"
    rename(text, "flood")
    assert ids() == {"Ebb": given} and "ebb" not in given
    export_site(tmp_path / "site")
    Record.objects.all().delete()
    import_site(tmp_path / "site")
    assert ids() == {"Ebb": given}


def test_no_two_entries_share_an_id(write, ids):
    rename(first := write(title="Ebb", record={"slug": "ebb"}), "flood")
    write(title="At its old address", record={"slug": "ebb"})
    write(title="A copy", feed_id=first.feed_id)
    assert len(set(ids().values())) == 3 and ids()["Ebb"] == first.feed_id


@pytest.mark.parametrize("site", ["https://old.example", ""])
def test_the_upgrade_keeps_the_ids_that_were_given_out(write, ids, settings, site):
    text = write(Kind.CASE_STUDY, title="Ebb", record={"slug": "größe"})
    Translation.objects.update(feed_id="")
    settings.SITE_URL = site
    migration.keep_given_ids(apps, None)
    settings.SITE_URL = site and "https://new.example"
    text.feed_id = ""  # as a version from the history has it
    rename(text, "flood")
    assert ids() == {"Ebb": f"{site or 'http://testserver'}/en/case-studies/gr%C3%B6%C3%9Fe/"}


def test_a_path_takes_the_first_public_address_for_good(write, ids, settings):
    text = write(title="Ebb", feed_id="/en/articles/ebb/")
    for settings.SITE_URL in ("https://old.example", "https://new.example"):
        rename(text, "flood")
        assert ids() == {"Ebb": "https://old.example/en/articles/ebb/"}


def test_the_upgrade_moves_a_page_out_of_the_ask_pages_way(write, client):
    write(Kind.PAGE, title="Ask me anything", record={"slug": "ask"})
    migration.make_way_for_the_ask_page(apps, None)
    assert "Ask me anything" in client.get("/en/ask-page/").text
