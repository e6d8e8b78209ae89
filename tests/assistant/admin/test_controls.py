import re

from assistant.notices import default_wording
from assistant.pipeline import ask
from assistant.turn.site_state import site_state
from records.models import Kind

CONTROLS = "/admin/assistant/controls/"
WORDING = "/admin/assistant/languagecontrols/?lang=fa"


def said(question, lang="en"):
    return str(ask(question, lang).events)


def test_the_off_switch_holds_from_the_next_question(owner):
    assert "switched off" not in said("Hello?")
    assert "The assistant is switched off." in owner.post("/admin/assistant/controls/switch/", follow=True).text
    assert "switched off" in said("Hello?")
    owner.save(CONTROLS, enabled="on")
    assert "switched off" not in said("Hello?")


def test_the_lists_hold_from_the_next_question(owner, write):
    write(title="Ferry delays", body="I cut ferry delays for Marrowby Lines by a third.", embed=True)
    question = "Who were the ferry delays cut for?"
    assert "Marrowby" in said(question)
    owner.save(CONTROLS, never_say=" Marrowby Lines \r\n\r\nOther\r\n")
    assert site_state().never_say == ("Marrowby Lines", "Other")
    assert "Marrowby" not in said(question)
    owner.save(CONTROLS, refused_phrases="ferry delays")
    assert ask(question, "en").outcome == "refused"


def test_a_phrase_that_could_match_nothing_is_refused(owner):
    assert "has no letter or digit" in owner.save(CONTROLS, never_say="Acme\r\n***")
    assert site_state().never_say == ()


def test_wording_replaces_the_default_until_it_is_emptied(owner):
    default = default_wording("unknown", "fa")
    assert default in owner.read(WORDING)
    owner.save(WORDING, unknown="نمی‌دانم.", name_spellings="نیلا", suggested_questions="یک؟\r\nدو؟")
    state = site_state()
    assert (state.wording("unknown", "fa"), state.suggested("fa")) == ("نمی‌دانم.", ["یک؟", "دو؟"])
    assert "نیلا" in state.context.owner_names
    assert state.wording("unknown", "en") == default_wording("unknown", "en")
    owner.save(WORDING, unknown=" ")
    assert site_state().wording("unknown", "fa") == default


def test_the_owner_is_shown_the_other_spellings_of_a_listed_name(owner, write):
    job = write(Kind.WORK, title="Analyst", organisation="Corvane")
    write(lang="fa", record=job.record, title="تحلیلگر", organisation="کوروین")
    assert "Corvane: کوروین" in owner.save(CONTROLS, never_say="Corvane")


def test_no_suggestion_or_notice_shows_a_listed_name_or_would_be_refused_and_the_owner_is_told(owner, client):
    unpatterned = "How deep would our pockets have to be?"
    assert ask(unpatterned, "en").reading.refused_by == "classifier"
    barred = ["What did she do for Corvane?", "Were there any lawsuits?", "Does she know C++?", unpatterned]
    offered = ["Does she know C#?", "Does she know C?"]
    owner.save(CONTROLS, never_say="Corvane", refused_phrases="lawsuit\r\nC++")
    english = WORDING.replace("=fa", "=en")
    page = owner.save(english, suggested_questions="\r\n".join(barred + offered), unknown="Ask Corvane.")
    assert re.findall("<br><bdi>(.*?)</bdi>", page) == barred
    assert "so the standard wording is used" in page
    assert site_state().suggested("en") == offered
    assert "Corvane" not in client.get("/en/").text + said("How far away is the Moon?")


def test_the_owner_is_shown_what_each_name_takes_away(owner, write):
    write(Kind.WORK, title="Analyst", organisation="Corvane <b>", summary="I counted boxes. Corvane grew.")
    page = owner.save(CONTROLS, never_say="Corvane\r\nCorvaen")
    assert re.findall("<del><bdi[^>]*>(.*?)</bdi>", page) == ["Corvane &lt;b&gt;", "Corvane grew."]
    assert page.count("No published text holds it") == 1
