import math

from assistant.admin import inbox, inbox_sweep, question_groups
from assistant.evaluation.sets import labelled_cases
from assistant.models import Charge, LabelledCase, Turn
from assistant.turn import thread_pools
from content.vectors.pending import embed_pending
from records.models import Kind, Translation
from tests.admin_users import INBOX, LOG

LEFT = f"{INBOX}left/"
AUDIT = "How many auditors were in the team in Ghent?"


def groups(lang="en"):
    question_groups.sort_in(inbox.waiting(), lambda: True)
    return question_groups.groups(inbox.waiting(), lang)


def after_a_sweep():
    inbox.tidy(math.inf)
    return set(inbox.waiting())


def edit(text, **fields):
    vars(text).update(fields)
    text.save()
    embed_pending()


def test_the_inbox_groups_by_meaning_across_languages(asked, write, entailment):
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
    assert [sorted(turn.lang for turn in group.turns) for group in groups()] == [
        ["en", "es", "fa"],
        ["en", "en"],
        ["en"],
    ]
    assert [groups(lang)[0].lead.lang for lang in ("en", "es", "fa")] == ["en", "es", "fa"]


def test_without_the_local_model_the_inbox_groups_by_wording(asked, settings):
    settings.LOCAL_MODELS = False
    for question in ("A book?", "a book", "Any novel?"):
        asked(question)
    assert [len(group.turns) for group in groups()] == [2, 1]


def test_one_click_starts_one_draft_article_and_the_question_stays(owner, asked, write):
    write(title="Taken", record={"slug": "kennt-sie-rust"})
    asked("Kennt sie Rust?", "de")
    opened = owner.open(INBOX)
    assert "A draft is started" in owner.save(INBOX, opened, action="article")
    assert "A draft is started" not in owner.save(INBOX, opened, action="article")
    assert inbox.waiting().exists() and "Go on with the article" in owner.read(INBOX)
    draft = Translation.objects.get(draft=True)
    assert (draft.title, draft.lang, draft.record.slug) == ("Kennt sie Rust?", "de", "kennt-sie-rust-2")


def test_a_group_becomes_a_labelled_case_or_is_dismissed(owner, asked, write):
    write(title="Borrowing", record={"slug": "rust"})
    turn = asked("Does she know Zig?")
    assert "Choose the right outcome" in owner.save(INBOX, action="case")
    assert "Nothing is waiting" in owner.save(INBOX, action="case", expect="answer:articles/rust")
    case = LabelledCase.objects.get()
    assert (case.question, case.expect, case.docs) == ("Does she know Zig?", "answer", ["articles/rust"])
    assert [(found.question, list(found.docs)) for found in labelled_cases()] == [(case.question, case.docs)]
    page = f"/admin/assistant/labelledcase/{case.pk}/change/"
    assert "Choose at least one page" in owner.save(page, docs=None)
    assert "errornote" not in owner.save(page, facts="borrow checker")
    owner.post(LOG, {"action": "reopen", "_selected_action": turn.pk})
    assert "Nothing is waiting" in owner.save(INBOX, action="dismiss")


def questions():
    return [sorted(turn.question for turn in group.turns) for group in groups()]


def test_different_subjects_never_merge(asked):
    subjects = ["with Azure", "with AWS", "in mining", "in banking", "in Germany", "with C++", "with C#", "in 2019"]
    for subject in subjects:
        asked(f"Has she worked {subject}?")
    for earlier in ("Where does she work?", "Where does she live?"):
        asked("Since when?", earlier=asked(earlier, outcome="answered").pk)
    assert [len(group) for group in questions()] == [1] * (len(subjects) + 2)


def test_follow_ups_merge_after_the_same_question_and_part_when_it_is_deleted(asked):
    for _ in range(2):
        asked("Since when?", earlier=asked("Where does she work?", outcome="answered").pk)
    asked("Since when?")
    assert [len(group) for group in questions()] == [2, 1]
    Turn.objects.filter(outcome="answered").delete()
    assert [len(group) for group in questions()] == [1, 1, 1]


def test_a_member_that_is_split_off_stays_apart(owner, asked, entailment):
    book, spanish = "Has she written a book?", "¿Ha escrito un libro?"
    asked(book), asked(book)
    member = asked(spanish, "es")
    groups()
    assert f'name="split" value="{member.pk.hex}"' in owner.read(INBOX)
    for _ in range(2):
        assert "now stands by itself" in owner.save(INBOX, split=member.pk.hex)
    asked(spanish, "es"), asked(book)
    assert questions() == [[book] * 3, [spanish] * 2]


def test_a_question_leaves_when_a_published_page_answers_it_and_no_model_is_paid(owner, asked, write, model):
    turn, answer = asked(AUDIT, notices="Nothing known."), "There were 9 auditors in the team in Ghent."
    page = write(title="The audit", body=answer, draft=True)
    assert after_a_sweep() == {turn}
    # One visitor was given that very passage and did not like it. For another, a chat model read it in vain.
    disliked = asked(AUDIT, outcome="answered", vote=-1, sources=[{"text": answer}])
    edit(page, draft=False)
    unread = asked(AUDIT, input_tokens=900)
    assert "your latest changes: 3." in owner.read(INBOX) and inbox.waiting().count() == 3
    assert after_a_sweep() == {disliked, unread} and not model.calls
    left = owner.read(LEFT)
    assert left.index("Nothing known.") < left.index(answer) and "Left with a new reply</a>: " in owner.read(INBOX)

    assert "No question has left" in owner.save(LEFT)
    write(title="Terns", body="We counted nests.", embed=True)
    assert turn in after_a_sweep()
    edit(page, body=answer.replace("9", "12"))
    assert turn not in after_a_sweep()


def test_asking_again_pays_no_hosted_embedder(asked, write, model, settings):
    asked(AUDIT)
    write(title="The audit", body="There were 9 auditors in the team in Ghent.")
    settings.EMBEDDING_MODEL = "hosted"
    assert inbox.tidy(math.inf) and not inbox.tidy(math.inf)
    assert not Charge.objects.exists() and not model.calls


def test_what_one_sweep_has_no_time_for_is_done_by_the_next(asked, write):
    turn = asked("Any pets?")
    write(Kind.ANSWER, title="Any pets?", summary="A cat.", embed=True)
    inbox.tidy(-1)
    assert list(inbox.waiting()) == [turn] and not after_a_sweep()


def test_no_mention_stays_until_there_is_one_and_a_disliked_reply_until_it_changes(logged, write):
    skills = write(Kind.SKILL, title="Programming", tags=["Python"], embed=True)
    [rust], [cv] = logged("Does she know Rust?"), logged("Can I get her CV?")
    Turn.objects.filter(pk=cv.pk).update(vote=-1)
    for tags, waiting in [(["Python", "Scala"], {rust, cv}), (["Python", "Rust"], {cv})]:
        edit(skills, tags=tags)
        assert after_a_sweep() == waiting


def test_a_down_vote_outlasts_an_unrelated_article_but_not_a_correction(logged, write):
    page = write(title="The audit", body="There were 9 auditors in the team in Ghent.", embed=True)
    [audit], [articles] = logged(AUDIT), logged("Which articles has she written?")
    assert Turn.objects.filter(outcome="answered").update(vote=-1) == 2
    write(title="Terns", body="We counted 40 nests.", embed=True)
    assert after_a_sweep() == {audit, articles}
    edit(page, body="There were 12 auditors in the team in Ghent.")
    assert audit not in after_a_sweep()


def test_the_unanswered_half_of_a_message_waits_by_itself(owner, logged, write):
    write(Kind.SKILL, title="Programming", tags=["Python"], embed=True)
    half, [turn] = "Has she won any awards?", logged("Does she know Python and has she won any awards?")
    assert (turn.outcome, turn.unanswered) == ("answered", [half])
    assert "answered in part" in (page := owner.read(INBOX)) and f"?turn={turn.pk}&amp;part=0" in page
    assert owner.open(f"/admin/records/answer/add/?turn={turn.pk}&part=0")["title"] == [half]
    write(Kind.ANSWER, title=half, summary="Not yet.", embed=True)
    assert not after_a_sweep()


def test_only_a_refusal_by_the_classifier_alone_waits(owner, logged, asked):
    [certain], [guessed] = logged("What is her day rate?"), logged("Is she a mum?")
    assert (certain.refused_by, guessed.refused_by) == ("pattern", "classifier")
    allowed = asked("Does she know Zig?", outcome="refused", refused_by="classifier")
    assert after_a_sweep() == {guessed, allowed}
    assert owner.read(INBOX).count("When it was asked again") == 1


def test_the_case_form_can_say_on_my_subject(owner):
    form = "/admin/assistant/labelledcase/add/"
    assert "on my subject, nothing to do with me" in owner.save(form, question="Rust?", lang="en", expect="unknown")
    owner.save(form, question="Rust?", lang="en", expect="unknown", kind="near-miss")
    assert [case.kind for case in labelled_cases()] == ["near-miss"]


def test_a_sweep_gives_way_to_visitors_and_ends_when_only_old_questions_are_left(asked, monkeypatch):
    old, new = asked("Any pets?"), asked("Any boats?")
    monkeypatch.setattr(question_groups, "MOST_TURNS", 1)
    with monkeypatch.context() as crowd:
        crowd.setattr(thread_pools.visitors.load, "seconds", lambda: 1)
        assert not inbox_sweep.sweep()
        arriving = iter([0])
        crowd.setattr(thread_pools.visitors.load, "seconds", lambda: next(arriving, 1))
        assert inbox_sweep.sweep() and not Turn.objects.exclude(group=None).exists()
    assert [inbox_sweep.sweep() for _ in range(5)][-1] is False
    assert list(Turn.objects.filter(group=None)) == [old] and new in inbox.waiting()
