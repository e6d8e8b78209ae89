import pytest

from assistant.pipeline import ask
from assistant.turn import log
from tests.admin_users import asked, editor, owner, uploads  # noqa: F401


@pytest.fixture
def logged(db):
    """Hold a real conversation, and return its rows in the log."""

    def logged(*questions):
        turns = []
        for question in questions:
            conversation = turns[0].conversation if turns else ""
            turn = log.as_row(ask(question, "en", log.history(conversation)))
            turn.conversation = conversation or turn.conversation
            turn.save()
            turns.append(turn)
        return turns

    return logged
