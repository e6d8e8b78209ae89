from assistant.calibration.record_questions import KINDS, record_questions
from assistant.turn.site_state import site_state
from records.languages import languages
from records.models import Kind


def test_the_demo_gets_every_kind_in_every_language_with_no_gap_left_open(demo):
    cases = list(record_questions(site_state()))
    assert {case.id for case in cases} == {f"{kind}-{lang}" for kind in KINDS for lang in languages()}
    assert [case.question for case in cases if "{" in case.question] == []


def test_questions_come_only_from_what_the_assistant_may_say(write):
    write(title="Otters")
    write(title="Herons", draft=True)
    write(Kind.CASE_STUDY, title="Secret merger", record={"excluded": True})
    cases = {case.kind: case for case in record_questions(site_state()) if case.lang == "en"}
    assert set(cases) == {"greeting", "contact", "lacks", "count"}
    assert cases["count"].shows == (("1",),)
