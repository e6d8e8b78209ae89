import csv
import re
from decimal import Decimal
from io import StringIO

import pytest
from asgiref.sync import async_to_sync
from django.contrib.admin.models import LogEntry

from assistant.admin import question_groups
from assistant.admin.csv_export import inert
from assistant.evaluation.sets import labelled_cases
from assistant.limits.budget import reserve, this_month
from assistant.models import Calibration, LabelledCase, Month, Turn
from records.models import Kind, Translation

LOG, INBOX, CONSOLE = (f"/admin/assistant/{name}/" for name in ("turn", "inbox", "console"))
MARKUP = "<img src=x onerror=alert(1)>"


def exported(person, query=""):
    async def body(response):
        return b"".join([part async for part in response])

    data = async_to_sync(body)(person.get(f"{LOG}export/{query}"))
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(StringIO(data.decode("utf-8-sig"), newline="")))


def test_a_turn_shows_everything_as_text(owner, asked):
    source = {"title": MARKUP, "text": f"As it stood {MARKUP}", "url": "/en/cv/", "lang": "en"}
    turn = asked(
        MARKUP, outcome="stopped", withheld=f"She won {MARKUP}", reason="names: Oslo", sources=[source], shown=MARKUP
    )
    detail = owner.read(f"{LOG}{turn.pk}/change/")
    assert all(words in detail for words in ("She won &lt;img", "names: Oslo", "As it stood"))
    for page in (detail, owner.read(LOG), owner.read(INBOX), owner.read(f"{LOG}{turn.pk}/delete/")):
        assert "&lt;img" in page and MARKUP not in page


def test_a_turn_cannot_be_edited_and_leaves_no_trace_when_deleted(owner, asked):
    turn = asked("My secret")
    assert owner.post(f"{LOG}{turn.pk}/change/", {"question": "x"}).status_code == 403
    owner.save(f"{LOG}{turn.pk}/delete/")
    assert not Turn.objects.exists() and not LogEntry.objects.exists()


def test_the_export_follows_the_search_and_filters(owner, asked):
    asked('پرستو، "دریایی"\nدوم', "fa", vote=-1, cost=Decimal("0.00000042"))
    asked("=1+1", outcome="answered")
    [row] = exported(owner, "?q=پرستو&vote=-1")
    assert (row["question"], row["vote"], row["cost"]) == ('پرستو، "دریایی"\nدوم', "-1", "0.00000042")
    assert [row["question"] for row in exported(owner, "?outcome=answered")] == ["'=1+1"]


@pytest.mark.parametrize("text", ["=A1", "+1", "-1", "@SUM(1)", " =A1", "\t=A1", "＝A1", "a;=A1", "a\n=A1", 'a;"=A1'])
def test_no_cell_can_start_a_formula(text):
    assert not any(cell.lstrip(' "').startswith(tuple("=+-@＝")) for cell in re.split("[;\t\n]", inert(text)))
    assert inert(text).replace("'", "") == text


def test_the_inbox_groups_by_meaning_across_languages(asked, write):
    write(Kind.PROFILE, title="Ada Vale")
    asked("Has Ada Vale worked in insurance?", outcome="stopped")
    asked("Has Ada Vale worked with Terraform?", outcome="answered", vote=-1)
    asked("has ada vale worked with terraform", outcome="related")
    for lang, question in [
        ("en", "Has she written a book?"),
        ("es", "¿Ha escrito un libro?"),
        ("fa", "آیا او کتابی نوشته است؟"),
    ]:
        asked(question, lang)
    asked("Fine", outcome="answered")
    asked("Her rate?", outcome="refused")
    asked("Seen already", handled=True)
    assert [sorted(turn.lang for turn in group.turns) for group in question_groups.groups()] == [
        ["en", "es", "fa"],
        ["en", "en"],
        ["en"],
    ]


def test_without_the_local_model_the_inbox_groups_by_wording(asked, settings):
    settings.LOCAL_MODELS = False
    for question in ("A book?", "a book", "Any novel?"):
        asked(question)
    assert [len(group.turns) for group in question_groups.groups()] == [2, 1]


def test_one_click_starts_one_draft_article(owner, asked, write):
    write(title="Taken", record={"slug": "kennt-sie-rust"})
    asked("Kennt sie Rust?", "de")
    opened = owner.open(INBOX)
    assert "A draft is started" in owner.save(INBOX, opened, action="article")
    assert "already left the inbox" in owner.save(INBOX, opened, action="article")
    draft = Translation.objects.get(draft=True)
    assert (draft.title, draft.lang, draft.record.slug) == ("Kennt sie Rust?", "de", "kennt-sie-rust-2")


def test_a_group_becomes_a_labelled_case_or_is_dismissed(owner, asked, write):
    write(title="Rust", record={"slug": "rust"})
    turn = asked("Does she know Rust?")
    assert "Choose the right outcome" in owner.save(INBOX, action="case")
    assert "Nothing is waiting" in owner.save(INBOX, action="case", expect="answer:articles/rust")
    case = LabelledCase.objects.get()
    assert (case.question, case.expect, case.docs) == ("Does she know Rust?", "answer", ["articles/rust"])
    assert [(found.question, list(found.docs)) for found in labelled_cases()] == [(case.question, case.docs)]
    page = f"/admin/assistant/labelledcase/{case.pk}/change/"
    assert "Choose at least one page" in owner.save(page, docs=None)
    assert "errornote" not in owner.save(page, facts="borrow checker")
    owner.post(LOG, {"action": "reopen", "_selected_action": turn.pk})
    assert "Nothing is waiting" in owner.save(INBOX, action="dismiss")


def test_the_console_shows_each_layer(owner, write, model):
    write(title="Ferry delays", body="I cut ferry delays by 31 percent.", embed=True)
    assert "rates, availability or hiring" in owner.save(CONSOLE, question="What is her day rate?")
    assert not model.calls
    model.reply = "She cut ferry delays by 77 percent [1]."
    page = owner.save(CONSOLE, question="By how much were ferry delays cut?")
    assert all(
        words in page for words in ("reaches the threshold", "What the model was told", "77 percent", "withheld")
    )
    assert not Turn.objects.exists()


@pytest.mark.parametrize(
    ("spent", "warning"), [("3.99", None), ("4", "spent $4.00 of"), ("5", "cap of $5.00 is reached")]
)
def test_the_budget_warning_is_on_every_page(owner, settings, spent, warning):
    settings.MONTHLY_BUDGET_USD = Decimal(5)
    Month.objects.create(first_day=this_month(), spent=Decimal(spent))
    for page in map(owner.read, ["/admin/", "/admin/records/article/add/", INBOX]):
        assert warning in page if warning else "banners" not in page
    owner.logout()
    assert "banners" not in owner.read("/admin/")


def test_the_front_page_draws_its_charts_in_any_locale(owner, asked, write, settings):
    settings.MONTHLY_BUDGET_USD = Decimal(5)
    write(title="Terns")
    for outcome in ("answered", "answered", "answered", "unknown"):
        asked("?", outcome=outcome)
    reserve("chat", Decimal("2.1"))
    report = {"answerable": [0.9, 1.0, 0.3], "unanswerable": [0.0]}
    Calibration.objects.create(threshold=0.45, embedder="other", space=0, corpus=[], report=report)
    page = owner.read("/admin/")
    assert all(words in page for words in ("answered: 3", "$2.10", "2 of 3 reach the line", "have changed since"))
    owner.cookies["django_language"] = "de"
    page = owner.read("/admin/")
    heights = dict(re.findall(r'<rect class="(\w+)" x="[\d.]+" y="[\d.]+" width="[\d.]+" height="([\d.]+)"', page))
    assert (heights["answered"], heights["unknown"], heights["calm"]) == ("75.00", "25.00", "40.00")
    assert 'x1="45.00"' in page
