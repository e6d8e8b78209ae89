import pytest

from assistant.models import Controls
from assistant.pipeline import ask
from assistant.sources import Exchange
from records.models import Kind, Record, Translation
from records.transfer import import_site
from records.transfer.export.collect import collect
from tests.web import shown

QUESTION, ANSWER = "Has she worked with Azure?", "Yes, for two years. I moved a bakery's forecasts there."


@pytest.fixture
def azure(write):
    write(Kind.PROFILE, title="Ada Vale", summary="A data engineer.")
    text = write(Kind.ANSWER, title=QUESTION, summary=ANSWER)
    write(record=text.record, lang="de", title="Hat sie mit Azure gearbeitet?", summary="Ja, zwei Jahre.", embed=True)
    return text.record


def test_an_answer_is_quoted_whole_for_any_wording_and_calls_no_model(azure, model, entailment):
    for question, lang in [
        ("has Ada used azure", "en"),
        ("Azure?", "en"),
        ("have you worked with Azure?", "en"),
        ("她用过Azure吗？", "zh"),
    ]:
        trace = ask(question, lang)
        assert (trace.outcome, trace.kind, shown(trace.events)) == ("answered", "answer", f"{QUESTION}\n{ANSWER}")
    [quote] = [event for event in ask("Hat sie schon mal Azure benutzt?", "de").events if event["type"] == "quote"]
    assert quote["text"].endswith("Ja, zwei Jahre.")
    assert (quote["citations"][0]["doc"], quote["citations"][0]["url"]) == (
        "questions",
        f"/de/questions/#{azure.anchor}",
    )
    assert not model.calls


def test_an_answer_does_not_swallow_a_second_question(azure, entailment):
    Translation.objects.filter(record__kind=Kind.PROFILE).update(location="Ghent")
    both = shown(ask(f"{QUESTION} And where is she based?", "en").events)
    assert ANSWER in both and "Ghent" in both


def test_a_follow_up_gets_the_answer_about_the_record_in_view(write, entailment):
    write(Kind.CASE_STUDY, title="Demand forecasts for a bakery chain", summary="Less bread was thrown away.")
    write(Kind.CASE_STUDY, title="Timetables for a ferry company", summary="Fewer boats ran empty.")
    write(Kind.ANSWER, title="How big was the team on the bakery project?", summary="Four of us.", embed=True)
    for project in ("bakery", "ferry"):
        history = []
        for question in (f"Tell me about the {project} project", "What were the results?", "How big was the team?"):
            trace = ask(question, "en", history)
            assert ("Four of us" in shown(trace.events)) == (project == "bakery" and "team" in question)
            history.append(Exchange(question, shown(trace.events)))
    assert "Four of us" not in shown(ask("How big was the team?", "en").events)


@pytest.mark.parametrize("entailer", ["on", "off"])
def test_a_question_of_the_same_shape_gets_nothing_of_it(azure, write, settings, entailer):
    write(Kind.ANSWER, title="Does she know C++?", summary="I wrote it for two years.", embed=True)
    if entailer == "off":
        settings.ENTAILMENT_MODEL = ""
    assert "two years" in shown(ask("has she worked with azure", "en").events)
    for question in ("Has she worked with AWS?", "has she worked in mining", "Does she know C#?", "Does she know C?"):
        assert "two years" not in str(ask(question, "en").events), question


@pytest.mark.parametrize(
    "hide",
    [
        lambda: Translation.objects.filter(record__kind=Kind.ANSWER).update(draft=True),
        lambda: Record.objects.filter(kind=Kind.ANSWER).update(excluded=True),
        lambda: Controls.objects.create(pk=1, never_say="bakery"),
        lambda: Controls.objects.create(pk=1, refused_phrases="Azure"),
        lambda: Translation.objects.filter(summary=ANSWER).update(summary=f"{ANSWER} My day rate is €900."),
    ],
    ids=["draft", "excluded", "never-say", "refused", "fee"],
)
def test_what_hides_a_record_hides_all_of_an_answer(azure, hide):
    hide()
    assert "two years" not in str(ask(QUESTION, "en").events)


def test_answers_have_a_page_of_their_own(azure, write, client):
    write(Kind.SKILL, title="Knots")
    write(Kind.ANSWER, title="Unfinished?", summary="Later.", draft=True)
    write(Kind.ANSWER, title="<b>Bold</b>?", summary="</script><i>No</i>.")
    page = client.get("/de/questions/").text
    assert f'id="{azure.anchor}"' in page and "Ja, zwei Jahre." in page and '"FAQPage"' in page
    assert not any(words in page for words in ("Unfinished", "<b>Bold", "<i>No"))
    cv = client.get("/en/cv/").text
    assert 'href="/en/questions/"' in cv and "Azure" not in cv
    assert "/de/questions/</loc>" in client.get("/sitemap.xml").text
    Record.objects.filter(kind=Kind.ANSWER).delete()
    assert "questions/" not in client.get("/en/cv/").text + client.get("/sitemap.xml").text


def test_export_and_import_keep_answers(azure, write, tmp_path):
    write(Kind.ANSWER, "fa", title="دورکاری می‌کند؟", summary="بله.\n\nهمیشه.", draft=True, record={"excluded": True})
    fields = ("lang", "title", "summary", "draft", "record__excluded", "record__original")
    answers = Translation.objects.filter(record__kind=Kind.ANSWER).order_by("lang").values_list(*fields)
    before, export = list(answers), collect()
    for name in export.files:
        (tmp_path / name).write_bytes(export.content(name))
    Record.objects.all().delete()
    import_site(tmp_path)
    assert list(answers.all()) == before
