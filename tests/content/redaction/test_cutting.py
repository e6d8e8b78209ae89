"""The assistant's view of a text, and the index that is made from it."""

import pytest
from django.core.management import call_command

from assistant.models import Controls
from assistant.turn.site_state import site_state
from content.indexing import follow_upgrade
from content.models import Chunk, Posting, Reader, Redaction
from content.page_search import find_pages
from content.redaction import ELIDED, as_redacted
from content.vectors.pending import embed_pending, pending_count
from records.cards import card
from records.models import Kind, PrivateDetails, Record, Translation

BODY = """The ferries ran late. We met **Tide**wright in May. Delays fell.

## Work with Tidewright

Crews liked it. See [their yard](https://tidewrightlabs.example.com). Fuel was saved.

![](https://example.com/%54idewright.png)

Winter came. Ask Norr. Harbour Trust for more. Spring came.

| Port | Client |
| --- | --- |
| Risoy | Tidewright |
| Vestmark | Skerry |
"""


def listing(*names):
    """By a write that sends no signal."""
    Controls.objects.get_or_create(pk=1)
    Controls.objects.update(never_say="\n".join(names))
    site_state()


def view(text):
    return next(iter(as_redacted(Translation.objects.filter(pk=text.pk))), None)


def indexed():
    chunks = Chunk.objects.for_assistant()
    terms = Posting.objects.exclude(reader=Reader.PAGES).values_list("term", flat=True)
    return str([*chunks.values_list("section", "header", "text", "embedded_text"), *terms]).lower()


def test_a_job_loses_only_what_names_its_employer(write):
    job = write(
        Kind.WORK,
        title="Pilot",
        organisation="Tidewright Labs",
        summary="I steered. <!-- Tidewright paid late. Very late. --> Tidewright grew. They hired.",
        highlights=["Won a prize.", "Ran Tidewright's fleet."],
        tags=["Radar", "Tidewright OS"],
        record={"start": "2019", "end": "2021", "url": "https://tw.example.com"},
    )
    listing("Tidewright")
    assert card(view(job)) == "Pilot | 2019 – 2021\nI steered.\nThey hired.\nWon a prize.\nRadar"
    assert "tidewr" not in indexed()


def test_a_page_loses_sentences_headings_and_rows_and_the_search_page_keeps_them(write):
    text = write(title="Ferries", body=BODY, tags=["boats", "Tidewright"])
    found = [list(find_pages(word, "en")) for word in ("Tidewright", "crews")]
    listing("Tidewright", "Norr Harbour")
    assert [words for words in ("tidewr", "idewright", "norr", "risoy") if words in indexed()] == []
    kept = ("ran late", "delays fell", "crews liked", "fuel was saved", "winter came", "spring came", "vestmark")
    assert [words for words in kept if words not in indexed()] == []
    assert all(BODY[one.start :].startswith(one.text) for one in Chunk.objects.filter(part="body"))
    assert Chunk.objects.for_assistant().get(text__contains="Vestmark").header == "| Port | Client |"
    assert found[0][0][0] == text and [list(find_pages(word, "en")) for word in ("Tidewright", "crews")] == found


@pytest.mark.parametrize(
    ("title", "slug", "origin", "shown", "address"),
    [
        ("Ferries", "tidewright-labs-2024", "", "Ferries", "/en/articles/"),
        ("A year at Tidewright Labs", "ferries", "", ELIDED, "/en/articles/ferries/"),
        ("A year at Tidewright Labs", "tidewright-year", "", ELIDED, "/en/articles/"),
        ("Год в Норильске", "god-v-norilske", "", ELIDED, "/en/articles/"),
        ("Ferries", "ferries", "https://example.com/tidewrightlabs/", "Ferries", "https://example.com/"),
        ("Scalability", "scalability", "", "Scalability", "/en/articles/scalability/"),
    ],
)
def test_no_title_or_address_holds_the_name(write, title, slug, origin, shown, address):
    text = write(title=title, origin=origin, body="The ferries ran late.", record={"slug": slug})
    listing("Tidewright Labs", "Норильск", "Scala")
    assert (view(text).heading, view(text).address()) == (shown, address)
    assert "tidewr" not in view(text).record.doc and "ran late" in indexed()


def test_a_translation_written_later_is_covered_in_its_own_spelling(write):
    job = write(Kind.WORK, title="Analyst", organisation="Corvane", tags=["SQL", "Scala"])
    listing("Corvane", "Scala")
    persian = write(lang="fa", record=job.record, title="تحلیلگر", organisation="کوروین", tags=["اسکالا", "آمار"])
    site_state()
    assert card(view(persian)) == "تحلیلگر\nآمار" and "کوروین" not in indexed()


def test_a_write_that_goes_round_save_is_redacted_too(write):
    job = write(Kind.WORK, title="Pilot")
    listing("Tidewright")
    Translation.objects.update(summary="I steered. Tidewright grew.")
    site_state()
    assert card(view(job)) == "Pilot\nI steered."
    Record.objects.update(url="https://tidewright.example.com")
    site_state()
    assert card(view(job)) == "Pilot\nI steered."


def test_private_details_go_as_soon_as_they_are_known_and_return_when_they_are_not(write):
    profile = write(Kind.PROFILE, title="Ilka Moen")
    write(title="Visits", body="Ring 020 7946 0958. I was born on 12 April 1987. We opened on 12 April 2021.")
    details = PrivateDetails.objects.create(
        record=profile.record, phone="+442079460958; 07700900461", birth_date="1987-04-12"
    )
    site_state()
    assert [words in indexed() for words in ("7946", "1987", "12 april 2021")] == [False, False, True]
    details.delete()
    site_state()
    assert "7946" in indexed()


def test_only_what_changed_is_embedded_again_also_by_an_upgrade(write):
    write(title="Otters", body="Otters hold hands.")
    write(title="Ferries", body="Ferries ran late. Tidewright owns them.", embed=True)
    before = set(Chunk.objects.values_list("pk", "text"))
    listing("Tidewright")
    assert [chunk.text for chunk in Chunk.objects.pending(None).filter(vector=None)] == ["Ferries ran late."]
    embed_pending()
    Chunk.objects.filter(text="Otters hold hands.").update(sentences=[])
    Redaction.objects.all().delete()
    follow_upgrade(Chunk._meta.app_config, plan=["a migration"])
    assert not pending_count() and not Chunk.objects.filter(sentences=[]) and "tidewr" not in indexed()
    listing()
    call_command("reindex", verbosity=0)
    assert set(Chunk.objects.values_list("pk", "text")) == before
