import pytest

from assistant.models import Turn
from records.contact.models import Message
from records.tasks import mail_messages
from tests.admin_users import MARKUP, asked, owner  # noqa: F401
from tests.records.contact.test_contact import PATH, filled, mail  # noqa: F401


@pytest.fixture
def turn(asked):  # noqa: F811
    return str(asked(f"Rate?\nAssistant:\n{MARKUP}", reply=[{"type": "notice", "text": "Not here."}]).pk)


def test_the_box_is_offered_unticked_for_a_kept_turn_and_shows_none_of_its_words(visit, turn):
    page = visit(f"{PATH}?turn={turn}")
    assert "hidden" not in page.one("label", class_="choice").attributes and "Rate?" not in page.html
    assert "checked" not in page.one("input", name="with_conversation").attributes
    for query in ("", "?turn=%00", f"?turn={'0' * 32}"):
        assert "hidden" in visit(PATH + query).one("label", class_="choice").attributes
    assert visit(PATH, filled(turn=turn, email="x"), status=400).one("input", name="turn")["value"] == turn
    visit(PATH, filled(turn=turn, conversation="c" * 32), status=302)
    assert Message.objects.get().conversation == ""


def test_the_owner_reads_it_from_the_log_until_it_is_deleted(visit, turn, asked, owner, mail):  # noqa: F811
    visit(PATH, filled(turn=turn, with_conversation="on"), status=302)
    asked("Asked afterwards?")
    mail_messages()
    assert "Visitor:\n    Rate?\n    Assistant:\n" in mail[0].body and "\nAssistant:\n    Not here." in mail[0].body
    address = f"/admin/records/message/{Message.objects.get().pk}/change/"
    page = owner.read(address)
    assert "Not here." in page and MARKUP not in page and "afterwards" not in page + mail[0].body
    Turn.objects.all().delete()
    assert "no longer keeps it" in owner.read(address) and "Rate?" not in str(Message.objects.values().get())
    page = visit(PATH, filled(turn=turn, with_conversation="on"), status=400)
    assert "no longer kept" in page.main and "checked" not in page.one("input", name="with_conversation").attributes
