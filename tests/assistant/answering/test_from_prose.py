"""A site with no resume, which tells everything in its pages."""

import pytest

from assistant.answering.catalogue import catalogue
from assistant.answering.concordance import concordance
from assistant.answering.statements import own_statements
from assistant.models import Controls
from assistant.pipeline import ask
from assistant.turn.site_state import site_state
from content.vectors.pending import embed_pending
from records.models import Kind, Record, Translation
from records.transfer import export_site, import_site
from tests.assistant.answering.test_from_records import last_of
from tests.web import shown

ABOUT = """I'm Oren Vasko, a boat builder. I live in Falmouth with a very old dog.

When I am not in the yard, I sing in a choir and grow dahlias. My skiff won the Polwenna Cup in 2019.

The easiest way to reach me is to write to oren@example.org."""
CV = """## Head shipwright, Carrack Yard (2018 – present)

- Restored four pilot gigs.
- Draw every hull in Rhino.

## Joiner, Trelew Marine (2012 – 2018)

- Fitted out yachts in teak.

## Education

I studied naval architecture at the University of Penmarth, and graduated in 2011."""
POST = "I had an interview at Hullsoft last week. They run everything on Azure, which I have never used. Cool people."


@pytest.fixture
def prose(write):
    write(Kind.PROFILE, title="Oren Vasko")
    write(Kind.PAGE, title="About", body=ABOUT)
    write(Kind.PAGE, title="CV", body=CV)
    write(title="An interview", body=POST, tags=["diary"], record={"date": "2024-03-01"})
    embed_pending()


def test_what_records_would_answer_is_quoted_from_the_pages(prose, entailment):
    for *questions, wanted in [
        ("wheres he based", "Falmouth"),
        ("hobbies?", "dahlias"),
        ("has he won any awards", "Polwenna"),
        ("Wo hat er studiert?", "Penmarth"),
        ("email?", "oren@example.org"),
        ("where does he work now", "Carrack Yard"),
        ("where did he work in 2015", "Trelew Marine"),
        ("does he know Rhino", "Carrack Yard (2018 – present)"),  # the heading belongs to the text under it
    ]:
        trace = last_of(*questions)
        quoted = [event for event in trace.events if event["type"] == "quote"]
        assert trace.outcome == "answered" and wanted in shown(quoted[:1]), questions
    assert "Trelew Marine" in shown(last_of("where does he work now", "and before that?").events)
    assert "easiest way" not in shown(last_of("has he won any awards").events)  # the next paragraph


def test_a_word_is_not_evidence(prose, entailment):
    assert ask("Does he know COBOL?", "en").events[0]["text"] == "No mention of that was found on this site."
    assert ask("Does he know Azure?", "en").outcome != "answered"
    trace = ask("Engineer\n\nRequirements:\n- Experience with Azure\n- Experience with Rhino", "en")
    azure, rhino = (event["requirement"]["found"] for event in trace.events if "requirement" in event)
    assert azure in ("no", "unsure") and rhino == "yes"


def test_no_mention_is_not_said_of_what_a_pdf_another_language_or_an_excluded_page_may_hold(prose, write):
    def claims(question, lang="en"):
        return ask(question, lang).events[0]["text"] == site_state().wording("no-mention", lang)

    assert claims("Does he know COBOL?") and not claims("умеет ли он варить сталь?", "ru")
    page = write(Kind.PAGE, title="Downloads", body="Here is [my CV](/media/files/cv.pdf).")
    assert not claims("Does he know COBOL?")
    Record.objects.filter(pk=page.record_id).update(excluded=True)
    assert not claims("Does he know COBOL?")


@pytest.mark.parametrize(
    "state", [{"draft": True, "imported": {"title": "x"}}, {"origin": "https://example.org/shed/"}], ids=str
)
def test_no_mention_is_not_said_where_an_import_may_have_missed_words(prose, write, state):
    def claims():
        return ask("Does he know COBOL?", "en").events[0]["text"] == site_state().wording("no-mention", "en")

    page = write(Kind.PAGE, title="The shed", body="It stands behind the house.")
    assert claims()
    Translation.objects.filter(pk=page.pk).update(**state)
    assert not claims()


def test_a_listing_is_no_statement(prose, write):
    listing = "I live in Reykjavik and work at Hullsoft."
    write(Kind.PAGE, title="Notes", body=f"```\n{listing}\n```\n\n    {listing}\n\nThat was only a test string.")
    said = [one.line.written for one in own_statements(concordance(catalogue(site_state())))]
    assert "That was only a test string." in said and listing not in said


def test_a_grade_is_not_taken_for_a_rate(prose):
    assert ask("What's his GPA?", "en").outcome in ("unknown", "related")


def test_the_owner_marks_a_page_or_a_tag_either_way_and_an_export_keeps_the_mark(prose, tmp_path):
    def speaking():
        return {entry.title("en") for entry in catalogue(site_state()).entries if entry.speaks and entry.record.slug}

    assert speaking() == {"About", "CV"}
    Controls.objects.create(id=1, own_tags="Diary")
    Record.objects.filter(translations__title="CV").update(speaks=False)
    assert speaking() == {"About", "An interview"}
    Record.objects.filter(kind=Kind.ARTICLE).update(speaks=False)
    export_site(tmp_path / "site")
    Record.objects.all().delete()
    import_site(tmp_path / "site", undelete=True)
    assert speaking() == {"About"}


@pytest.mark.parametrize(
    ("lang", "body", "question"),
    [
        ("hi", "उन्होंने कम्प्यूटर से ज़मीन का नक़्शा बनाया।", "क्या उन्हें कंप्यूटर का अनुभव है?"),
        ("de", "Ich habe die Fließgewässerkartierung geleitet.", "Hat sie Erfahrung mit Kartierung?"),
        ("zh", "我做过机器学习和数据库设计。", "她做過數據庫設計嗎？"),
    ],
)
def test_another_spelling_or_a_part_of_a_compound_is_found(write, lang, body, question):
    write(Kind.PAGE, lang=lang, title="Ilka", body=body, embed=True)
    assert body in shown(ask(question, lang).events)
