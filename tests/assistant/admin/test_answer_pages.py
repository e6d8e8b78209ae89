import math

from assistant.admin import inbox
from assistant.conversation import State
from assistant.models import AllowedQuestion, Controls, Turn
from assistant.pipeline import ask
from assistant.sources import Exchange
from records.models import Kind, Record, Translation
from tests.admin_users import INBOX, LOG
from tests.web import shown

ANSWERS = "/admin/records/answer/"


def test_a_question_is_answered_from_the_inbox_and_then_leaves_it(owner, asked):
    turn = asked("kennt sie kubernetes", "de")
    asked("Does she know Rust?")
    form = f"{ANSWERS}add/?turn={turn.pk}"
    assert form in owner.read(INBOX)
    assert "This field is required" in owner.save(form)
    page = owner.save(form, title="Kennt sie Kubernetes?", summary="Ja, seit 2019.")
    assert "Still to be asked again" in page
    inbox.tidy(math.inf)
    page = owner.read(INBOX)
    assert "Rust" in page and str(turn.pk) not in page
    assert Translation.objects.public().values_list("lang", "record__kind").get() == ("de", Kind.ANSWER)


def test_an_editor_can_answer_but_cannot_read_a_visitors_question(editor, asked):
    assert "secret" not in editor.read(f"{ANSWERS}add/?turn={asked('My secret').pk}")
    assert "errornote" not in editor.save(f"{ANSWERS}add/?turn=nonsense", title="Any pets?", summary="A cat.")
    assert Translation.objects.get().summary == "A cat."


def test_the_admin_says_when_an_answer_will_never_be_quoted(owner, write):
    refusal = "refuses this question (rates, availability or hiring) before it looks for an answer"
    assert refusal in owner.save(f"{ANSWERS}add/", title="What is her day rate?", summary="It depends.")
    assert refusal in owner.read(f"{ANSWERS}{Translation.objects.get().record_id}/change/")
    page = f"{ANSWERS}{write(Kind.ANSWER, title='Has she used Azure?', summary='Yes. At Acme.').record_id}/change/"
    assert "will not quote" not in owner.read(page)
    Controls.objects.create(pk=1, never_say="Acme")
    assert "will not quote this answer" in owner.read(page)


def reach(person, **typed):
    taken, reply = {}, {"next": 0}
    while reply["next"] is not None:
        reply = person.post(f"{ANSWERS}reach/", {"original": "en", "start": reply["next"], **typed}).json()
        taken |= {one["question"]: one["digest"] for one in reply["taken"]}
    return taken, reply["obstacle"]


def test_a_logged_question_is_seen_and_excluded_for_good(owner, editor, asked, entailment):
    typed, other = {"title": "Has she worked with Azure?", "summary": "For two years."}, "Has she used Azure?"
    for question in (other, other, "Where is she based?"):
        asked(question)
    taken, _ = reach(owner, **typed)
    assert list(taken) == [other] and reach(editor, **typed) == ({}, "")
    owner.save(f"{ANSWERS}add/", **typed, not_for=taken[other])
    Turn.objects.all().delete()
    page = f"{ANSWERS}{Record.objects.get().pk}/change/"
    owner.save(page, summary="For three years.")
    assert "three" not in str(ask("hello, has she used azure", "en").events)
    assert "three" in shown(ask(typed["title"], "en").events)
    owner.save(page, not_for=None)
    assert "three" in shown(ask(other, "en").events)


def test_going_ahead_of_a_refusal_is_a_choice_and_availability_needs_a_date(owner, asked):
    asked("when can she start", outcome="refused")
    typed = {"title": "When can she start?", "summary": "In May."}
    taken, obstacle = reach(owner, **typed)
    assert not taken and "refuses this question" in obstacle
    assert reach(owner, **typed, overrides_refusal="on") == ({"when can she start": ""}, "")
    assert "overrides_refusal" not in owner.open(f"{ANSWERS}add/")
    assert "needs a date" in owner.save(f"{ANSWERS}add/", **typed, overrides_refusal="on")
    owner.save(f"{ANSWERS}add/", **typed, overrides_refusal="on", expires_at="2999-05-01T00:00")
    owner.save(f"{ANSWERS}add/", title="What is her day rate?", summary="I charge €870.", overrides_refusal="on")
    assert Record.objects.filter(overrides_refusal=True).count() == 2
    assert owner.post(f"{ANSWERS}reach/", {"record": "x"}).status_code == 400


def test_a_follow_up_keeps_its_subject_and_then_opens_its_answer(owner, asked, write):
    ferry, mill = (
        write(Kind.CASE_STUDY, title=title, body="It went well.") for title in ("Ferry routes", "Mill ovens")
    )
    first = asked("Tell me about the ferries", state={"focus": [ferry.record_id]})
    form = f"{ANSWERS}add/?turn={asked('How big was the team?', earlier=first.pk).pk}"
    assert owner.open(form)["title"] == ["Ferry routes: How big was the team?"]
    owner.save(form, summary="Four of us.")
    for text, expected in ((ferry, True), (mill, False)):
        history = [Exchange("…", "…", State(focus=(text.record_id,)))]
        assert ("Four of us" in str(ask("How big was the team?", "en", history).events)) == expected
    assert f"{form}&amp;another=1" in owner.read(form)
    assert owner.open(form)["summary"] == ["Four of us."] and owner.open(f"{form}&another=1")["summary"] == [""]


def test_a_refused_question_is_allowed_from_the_log(owner, editor, asked):
    turn = asked("What is her rate of pay?", outcome="refused", kind="terms")
    allow, page = f"/admin/assistant/allow/{turn.pk}/", f"{LOG}{turn.pk}/change/"
    assert allow in owner.read(page)
    assert (owner.get(allow).status_code, editor.post(allow).status_code) == (405, 403)
    assert [owner.post(allow, {"next": back}).url for back in (page, "//example.org/")] == [page, INBOX]
    assert turn.question in owner.read("/admin/assistant/allowedquestion/")
    assert ask(turn.question, "en").outcome != "refused"
    owner.post(f"/admin/assistant/allowedquestion/{AllowedQuestion.objects.get().pk}/delete/", {"post": "yes"})
    assert ask(turn.question, "en").outcome == "refused"
