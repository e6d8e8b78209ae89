from assistant.models import Controls
from records.models import Kind, Translation
from tests.admin_users import INBOX

ANSWERS = "/admin/records/answer/"


def test_a_question_is_answered_from_the_inbox_and_then_leaves_it(owner, asked):
    turn = asked("kennt sie kubernetes", "de")
    asked("Does she know Rust?")
    form = f"{ANSWERS}add/?turn={turn.pk}"
    assert form in owner.read(INBOX)
    assert "This field is required" in owner.save(form)
    page = owner.save(form, title="Kennt sie Kubernetes?", summary="Ja, seit 2019.")
    assert "because the site now answers them: 1." in page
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
