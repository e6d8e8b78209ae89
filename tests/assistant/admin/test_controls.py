from assistant.notices import default_wording
from assistant.pipeline import ask
from assistant.turn.site_state import site_state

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
