import re

from assistant.admin.labels import notice_label
from assistant.notices import FAMILIES, default_wording, notice_codes
from assistant.pipeline import ask
from assistant.turn.site_state import site_state
from records.models import Kind

CONTROLS = "/admin/assistant/controls/"
WORDING = "/admin/assistant/languagecontrols/?lang=fa"
ENGLISH = WORDING.replace("=fa", "=en")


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
    page = owner.save(ENGLISH, suggested_questions="\r\n".join(barred + offered), unknown="Ask Corvane.")
    assert re.findall("<br><bdi>(.*?)</bdi>", page) == barred
    assert "so the standard wording is used" in page
    assert site_state().suggested("en") == offered
    assert "Corvane" not in client.get("/en/").text + said("How far away is the Moon?")


def test_the_owner_is_shown_what_each_name_takes_away(owner, write):
    write(Kind.WORK, title="Analyst", organisation="Corvane <b>", summary="I counted boxes. Corvane grew.")
    page = owner.save(CONTROLS, never_say="Corvane\r\nCorvaen")
    assert re.findall("<del><bdi[^>]*>(.*?)</bdi>", page) == ["Corvane &lt;b&gt;", "Corvane grew."]
    assert page.count("No published text holds it") == 1


def test_the_booking_link_comes_with_terms_with_what_the_site_does_not_say_and_with_how_to_get_in_touch(owner, write):
    write(Kind.PROFILE, title="Ada Quill", embed=True)
    assert "errorlist" in owner.save(CONTROLS, booking_url="ftp://cal.example/ada")
    owner.save(CONTROLS, booking_url="cal.example/ada")
    for question in ("What is her day rate?", "How far away is the Moon?", "Does she know COBOL?"):
        notice = ask(question, "en").events[0]
        assert (notice["contact"], notice["booking"]) == ("/en/contact/", "https://cal.example/ada")
    assert "cal.example" in said("Can I book a call?") and "cal.example" not in said("What is her home address?")
    assert "so it is not offered" in owner.save(CONTROLS, never_say="cal.example")
    assert "cal.example" not in said("What is her day rate?")


def test_a_rewording_covers_its_variants_but_for_one_with_its_own(owner):
    owner.save(ENGLISH, **{family: f"Of {family}." for family in FAMILIES}, **{"refused-meta": "Mine."})
    worded = {variant: f"Of {family}." for family in FAMILIES for variant in FAMILIES[family]}
    assert {code: site_state().wording(code, "en") for code in worded} == worded | {"refused-meta": "Mine."}
    assert [code for code in notice_codes() if isinstance(label := notice_label(code), str) and label == code] == []


def test_the_owner_is_told_which_languages_still_have_the_old_text(owner):
    def behind(page, which):
        return re.findall(r'lang=(\w+)#id_unknown"', "".join(re.findall(f"Still {which} wording in:.*", page)))

    page = owner.save(ENGLISH, unknown="No idea.")
    assert "still have the old text: فارسی" in page and len(behind(page, "the standard")) == 9
    page = owner.save(WORDING, unknown="نمی‌دانم.")
    assert "fa" not in behind(page, "the standard") and not behind(page, "your earlier")
    assert behind(owner.save(ENGLISH, unknown="Ask me."), "your earlier") == ["fa"]
    assert behind(owner.save(WORDING, name_spellings="نیلا"), "your earlier") == ["fa"]
    assert not behind(owner.save(WORDING, **{"matches-unknown": "on"}), "your earlier")
    assert site_state().wording("no-mention", "fa") == "نمی‌دانم."


def test_a_refused_phrase_warns_until_it_is_moved_to_its_language(owner):
    def refused():
        questions = ("Did she report on the war?", "war crimes?", "Was war ihr erster Job?")
        return [ask(question, "en").kind == "custom" for question in questions]

    page = owner.save(CONTROLS, refused_phrases="war\r\nlawsuit")
    assert re.findall("<br><bdi>(.*?)</bdi>", page) == ["war: Deutsch"]
    assert "until you take them out of Controls" in owner.save(ENGLISH, refused_phrases="War")
    assert refused() == [True, True, True]
    owner.save(CONTROLS, refused_phrases="lawsuit")
    assert refused() == [True, True, False]
