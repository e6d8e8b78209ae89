from asgiref.sync import async_to_sync
from django.test import RequestFactory

from assistant.models import Turn
from assistant.web import admission
from tests.config.admin_site.test_unlogged import tables_holding


@async_to_sync
async def visit(question, conversation=""):
    admitted = await admission.admit(RequestFactory().post("/api/chat"), question, "en", conversation)
    return await admission.answer(admitted)


def test_a_follow_up_names_its_turn_and_keeps_none_of_its_words(transactional_db, write, monkeypatch):
    monkeypatch.setattr(admission.throttle, "seconds_to_wait", lambda visitor: 0)
    write(title="Otters", embed=True)
    visit("Since when?", visit("Has she worked in Zanzibar?").conversation)
    first, second = Turn.objects.order_by("created")
    assert (first.earlier, second.earlier, second.follows) == (None, first.pk, first.question)
    first.delete()
    assert list(tables_holding("Zanzibar")) == []
