from assistant.admin import question_groups
from assistant.evaluation.sets import labelled_cases
from assistant.models import LabelledCase, Turn
from content.vectors.pending import embed_pending
from records.models import Kind, Translation
from tests.admin_users import INBOX, LOG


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
    assert [sorted(turn.lang for turn in group.turns) for group in question_groups.groups()] == [
        ["en", "es", "fa"],
        ["en", "en"],
        ["en"],
    ]
    assert [question_groups.groups(lang)[0].lead.lang for lang in ("en", "es", "fa")] == ["en", "es", "fa"]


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
    return [sorted(turn.question for turn in group.turns) for group in question_groups.groups()]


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
    assert f'name="split" value="{member.pk.hex}"' in owner.read(INBOX)
    for _ in range(2):
        assert "now stands by itself" in owner.save(INBOX, split=member.pk.hex)
    asked(spanish, "es"), asked(book)
    assert questions() == [[book] * 3, [spanish] * 2]


def test_a_question_leaves_when_a_published_page_answers_it_and_no_model_is_paid(owner, asked, write, model):
    turn, answer = asked("How many auditors were in the team in Ghent?"), "There were 9 auditors in the team in Ghent."
    page = write(title="The audit", body=answer, draft=True)
    assert turn.question in owner.read(INBOX)
    # This visitor was given that very passage, and did not like it.
    disliked = asked(turn.question, outcome="answered", vote=-1, sources=[{"text": answer}])
    page.draft = False
    page.save()
    embed_pending()
    assert "the site now answers them: 1." in owner.read(INBOX)
    assert list(question_groups.open_turns()) == [disliked] and not model.calls
    owner.post(LOG, {"action": "reopen", "_selected_action": turn.pk})
    assert "2×" in owner.read(INBOX)


def test_what_one_visit_has_no_time_for_is_done_on_the_next(owner, asked, write, monkeypatch):
    turn = asked("Any pets?")
    write(Kind.ANSWER, title="Any pets?", summary="A cat.", embed=True)
    with monkeypatch.context() as hurried:
        hurried.setattr(question_groups, "PATIENCE", -1)
        assert turn.question in owner.read(INBOX)
    assert "the site now answers them: 1." in owner.read(INBOX)


def test_no_mention_stays_until_there_is_one_and_a_disliked_reply_until_it_changes(owner, logged, write):
    skills = write(Kind.SKILL, title="Programming", tags=["Python"], embed=True)
    [rust], [cv] = logged("Does she know Rust?"), logged("Can I get her CV?")
    Turn.objects.filter(pk=cv.pk).update(vote=-1)
    for tags, waiting in [(["Python", "Scala"], {rust, cv}), (["Python", "Rust"], {cv})]:
        skills.tags = tags
        skills.save()
        owner.read(INBOX)
        assert set(question_groups.open_turns()) == waiting


def test_the_case_form_can_say_on_my_subject(owner):
    form = "/admin/assistant/labelledcase/add/"
    assert "on my subject, nothing to do with me" in owner.save(form, question="Rust?", lang="en", expect="unknown")
    owner.save(form, question="Rust?", lang="en", expect="unknown", kind="near-miss")
    assert [case.kind for case in labelled_cases()] == ["near-miss"]
