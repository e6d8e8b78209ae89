"""Everyday questions, as whole turns on a small site in quote mode. Its dates move with today's."""

from datetime import date

import pytest

from assistant.models import Controls
from assistant.pipeline import ask
from assistant.turn.log import remembered
from content.vectors.pending import embed_pending
from records.models import Kind, Record
from tests.web import shown

YEAR = date.today().year


@pytest.fixture
def site(write):
    write(
        Kind.PROFILE, title="Ilka Brandvold", subtitle="Engineer", location="Tromsø", record={"email": "i@example.org"}
    )
    for employer, start, end, summary in [
        ("Nordlys Cranes", f"{YEAR - 9}-03", f"{YEAR - 3}-10", "I wrote crane software, and managed 4 engineers."),
        ("Tidewright Labs", f"{YEAR - 4}-01", f"{YEAR - 1}-12", "I used natural language processing on radio logs."),
        ("Skerry Ferries", f"{YEAR}-01", "", "I run the booking platform on Kubernetes and PostgreSQL."),
    ]:
        write(Kind.WORK, title="Engineer", organisation=employer, summary=summary, record={"start": start, "end": end})
    for title, tool in [("Damping crane sway", "C++"), ("A ticket kiosk", "C#"), ("The berth service", "Go")]:
        about = {"record": {"slug": title.split()[-1], "date": "2021"}, "organisation": f"Harbour {len(title)}"}
        write(Kind.CASE_STUDY, title=title, tags=[tool], body=f"I wrote it in {tool}.", **about)
    write(Kind.SERVICE, title="Mooring review", summary="I inspect your ropes.", body="It takes 3 days.")
    write(title="Nets in the propeller", body="A net can stop a ferry.", record={"date": f"{YEAR - 1}-08-01"})
    write(title="Night radio", body="Calls go quickly at night.", record={"date": f"{YEAR - 5}-07-01"})
    embed_pending()


def last_of(*questions, lang="en", page=""):
    history = []
    for question in questions:
        history.append(remembered(trace := ask(question, lang, history, page)))
    return trace


def test_each_kind_of_request_is_answered_from_the_records(site):
    for *questions, wanted in [
        ("where is she based?", "Tromsø"),
        ("Wo wohnt sie?", "Tromsø"),
        ("hi, how do I write to her", "i@example.org"),
        ("Does she know Go?", "it in Go."),
        ("any golang experience?", "it in Go."),
        ("What has she built in C++?", "crane sway"),
        ("k8s?", "Skerry"),
        ("has she done NLP", "Tidewright"),
        ("has she managed people?", "Nordlys"),
        ("Where did she work last year?", "Tidewright"),
        ("What did she write last year?", "Nets"),
        (f"where was she in {YEAR - 7}", "Nordlys"),
        ("her first job?", "Nordlys"),
        ("how many articles has she written?", "Articles on this site: 2."),
        ("她一共做过几份工作", "3"),
        ("how many years of experience does she have?", f"go back to {YEAR - 9}"),
        ("where does she work now?", "since when?", f"January {YEAR}"),
        ("where does she work now?", "and before that?", "and before that?", "Nordlys"),
    ]:
        trace = last_of(*questions)
        assert (trace.outcome, trace.route) == ("answered", "records"), questions
        assert wanted in shown(trace.events[:2]), questions


def test_a_courtesy_is_one_fixed_notice_and_calls_no_model(db, model):
    for question, lang in [
        ("hi", "en"),
        ("Thanks!", "en"),
        ("thanks for the tips", "en"),
        ("سلام", "fa"),
        ("你好", "zh"),
        ("Danke für die Tipps", "de"),
    ]:
        notice, _ = ask(question, lang).events
        assert (notice["code"], notice["kind"], notice["lang"]) == ("answered", "courtesy", lang)
    assert ask("hello! what is her day rate?", "en").outcome == "refused"
    assert model.calls == []


def test_what_the_site_lacks_is_no_mention_and_a_listed_name_is_like_it(site):
    absent = [ask(question, "en") for question in ("What has she built in F#?", "Does she know R?", "у неё есть Java?")]
    assert [trace.outcome for trace in absent] == ["unknown"] * 3
    Controls.objects.update_or_create(pk=1, defaults={"never_say": "Tidewright Labs"})
    listed, wrong = (ask(f"Did she work for {name}?", "en") for name in ("Tidewright Labs", "Vandermolen Labs"))
    assert listed.events[:-1] == wrong.events[:-1]
    assert "Tidewright" not in str(ask("Where did she work last year?", "en").events)


def test_a_count_leaves_out_drafts_and_is_not_given_while_a_record_is_kept_back(site, write):
    write(title="Unfinished", draft=True)
    assert shown(ask("how many articles are there?", "en").events[:1]) == "Articles on this site: 2."
    Record.objects.filter(translations__title="Night radio").update(excluded=True)
    assert [event["type"] for event in ask("how many articles are there?", "en").events] == ["quote", "done"]


def test_groups_of_skills_are_shown_and_not_counted(write):
    write(Kind.SKILL, title="Welding")
    assert "Skills on this site: 1." in shown(ask("How many skills does he have?", "en").events)
    write(Kind.SKILL, title="Programming", tags=["Go", "Rust", "Fortran"])
    said = shown(ask("How many skills does he have?", "en").events)
    assert "Fortran" in said and "Welding" in said and "on this site" not in said


def test_a_list_that_is_cut_short_says_so(write):
    for year in range(2001, 2013):
        write(title=f"Tides of {year}", record={"date": str(year)})
    assert "has more" not in shown(ask("What articles are there?", "en").events)
    write(title="Tides of 2013", record={"date": "2013"})
    said = shown(ask("What articles are there?", "en").events)
    assert "Tides of 2013" in said and "Tides of 2001" not in said
    assert said.endswith("Only 12 are shown here. The site has more.")


def test_the_cv_is_offered_only_once_it_holds_something(write):
    write(Kind.PROFILE, title="Ilka Brandvold")
    events = ask("Can I download her CV?", "en").events
    assert shown(events) == "You can write through the contact form." and "/en/cv/" not in str(events)
    write(Kind.WORK, title="Engineer", organisation="Nordlys Cranes")
    events = ask("Can I download her CV?", "en").events
    assert shown(events).startswith("The CV is on this site") and "/en/cv/" in str(events)


def test_an_end_in_the_future_is_current(write):
    study = {"start": f"{YEAR - 1}-09", "end": f"{YEAR + 2}-06"}
    write(Kind.EDUCATION, title="PhD", organisation="Vestmark University", record=study)
    write(Kind.WORK, title="Engineer", organisation="Nordlys Cranes", record={"start": "2015", "end": "2018"})
    assert f"June {YEAR + 2} (expected)" in shown(ask("What is she doing now?", "en").events[:1])


def test_this_means_the_visitors_page(site):
    assert "Harbour 14" in shown(last_of("who was the client?", page="/en/case-studies/kiosk/").events)
    assert "I wrote it in C#." in shown(last_of("summarise this", page="/de/case-studies/kiosk/").events)
    nowhere = last_of("who was the client?", page="/en/case-studies/none/")
    assert nowhere.events[:-1] == last_of("who was the client?").events[:-1]


def test_two_questions_get_two_answers_and_a_refused_half_refuses_both(site):
    both = shown(ask("where is she based and does she know Go", "en").events)
    assert "Tromsø" in both and "it in Go." in both
    assert ask("where is she based and how old is she?", "en").outcome == "refused"


def test_how_much_after_any_service_is_refused(site):
    assert last_of("tell me about the mooring review", "how much?").kind == "terms"
    assert last_of("how much is it?", page=Record.objects.get(kind=Kind.SERVICE).path("en")).kind == "terms"


def test_a_model_gets_a_computed_fact_as_a_source_that_the_gate_checks(site, model, monkeypatch):
    monkeypatch.setattr("assistant.answering.model_need.SURE_ENOUGH_TO_STOP", 2)  # a sure one needs no model
    model.reply = lambda call: f"There are 2 articles on this site {call.citing(': 2.')}. There are 7 articles [1]."
    trace = ask("how many articles has she written?", "en")
    assert (shown(trace.events), trace.outcome) == ("There are 2 articles on this site.", "stopped")
    assert date.today().isoformat() in model.calls[0].prompt


def test_talks_are_listed_and_counted_on_a_site_that_has_them(write):
    for year, title in [("2020", "On piers"), ("2023", "On quays")]:
        write("talk", title=title, organisation="Port Days", record={"date": year}, embed=True)
    for question, lang in [("what talks has she given?", "en"), ("Welche Vorträge hat sie gehalten?", "de")]:
        assert [event["citations"][0]["title"] for event in ask(question, lang).events[:-1]] == ["On quays", "On piers"]
    assert ask("how many talks?", "en").events[0]["text"] == "Talks on this site: 2."
    assert "On piers" in ask("her first talk?", "en").events[0]["text"]
    assert "On quays" not in str(ask("any talks on Kubernetes?", "en").events[0]["text"])


def test_a_tool_is_known_in_any_script_and_not_by_a_word_that_sounds_like_it(site, write):
    write(Kind.SKILL, title="Tools", tags=["Excel", "Java", "Scala"], embed=True)
    for question, lang in [("اکسل بلده؟", "fa"), ("هل تعرف جافا", "ar"), ("она пишет на джаве?", "ru")]:
        trace = last_of(question, lang=lang)
        assert trace.outcome == "answered" and "Excel, Java" in shown(trace.events), question
    assert last_of("она знает школа?", lang="ru").outcome == "unknown"


def test_a_latin_name_finds_a_site_that_writes_it_in_another_script(write):
    write(Kind.WORK, lang="ru", title="Инженер", summary="Я писала отчёты в экселе.", embed=True)
    trace = last_of("does she know Excel?")
    assert (trace.outcome, trace.route) == ("answered", "records") and "в экселе" in shown(trace.events)


def test_a_never_say_name_is_not_found_through_another_script(site, write):
    write(Kind.SKILL, title="Tools", tags=["Oracle"], embed=True)
    Controls.objects.update_or_create(pk=1, defaults={"never_say": "Oracle"})
    trace = last_of("она знает оракл?", lang="ru")
    assert trace.outcome == "unknown" and "Oracle" not in shown(trace.events)


def test_a_line_that_shares_only_a_subjects_vaguest_word_is_not_the_answer(site, write, entailment):
    lines = ["I led service shifts and managed inventory ordering.", "I took a course in fleet management."]
    for line in lines:
        write(Kind.WORK, title="Supervisor", summary=line, embed=True)
    trace = last_of("ela tem experiência com gestão de estoque", lang="pt")
    assert trace.outcome != "answered" or lines[1] not in shown(trace.events)


def test_a_subject_alone_is_a_question(site):
    for *questions, outcome, wanted in [
        ("radio logs experience?", "answered", "Tidewright"),
        ("does she know Go?", "what about kubernetes", "answered", "Skerry"),
    ]:
        trace = last_of(*questions)
        said = " ".join(event.get("text", "") for event in trace.events)
        assert (trace.outcome, trace.route) == (outcome, "records") and wanted in said, questions
    absent = last_of("does she know Go?", "and haskell?")
    assert (absent.outcome, absent.route, absent.kind) == ("unknown", "records", "has")
    assert last_of("pizza recipe?").outcome == "unknown"


def test_a_filtered_list_quotes_as_far_as_the_mention(site, write):
    write(Kind.EDUCATION, title="BSc", summary="I rowed for the college.", highlights=["Statistics"], embed=True)
    assert "Statistics" in shown(last_of("did she study statistics").events)


def test_a_thesis_or_a_team_needs_no_record_in_focus(site, write):
    write(Kind.EDUCATION, title="MSc", summary="My thesis was on rope fatigue.", embed=True)
    for question, wanted in [("what was her thesis about?", "rope fatigue"), ("how big was her team?", "4 engineers")]:
        trace = last_of(question)
        assert (trace.outcome, trace.route) == ("answered", "records") and wanted in shown(trace.events), question


def test_references_and_interests_are_listed_on_request(site, write):
    write(Kind.REFERENCE, title="Pia Moen", summary="Ilka is careful.")
    write(Kind.INTEREST, title="Cycling", embed=True)
    for question, lang, wanted in [
        ("any references?", "en", "Pia Moen"),
        ("what do people say about her", "en", "Pia Moen"),
        ("есть отзывы?", "ru", "Pia Moen"),
        ("what does she do for fun", "en", "Cycling"),
        ("hat sie Hobbys?", "de", "Cycling"),
        ("她有什么爱好", "zh", "Cycling"),
        ("别人怎么评价她", "zh", "Pia Moen"),
    ]:
        trace = last_of(question, lang=lang)
        assert trace.outcome == "answered" and wanted in shown(trace.events[:1]), question


def test_a_job_whose_summary_is_only_a_label_is_shown_with_what_was_done(site, write):
    job = {"organisation": "Quayside Trust", "highlights": ["Built the tide alerts.", "Taught the night shift."]}
    write(Kind.WORK, title="Intern", summary="Tide team", record={"start": "2009", "end": "2010"}, embed=True, **job)
    for question in ("Where has she worked?", "What did she do at Quayside Trust?"):
        assert "Built the tide alerts." in shown(last_of(question).events), question
