"""Once a visitor's message or question is deleted, no table holds its words."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from assistant.models import LabelledCase, Turn
from assistant.tasks import expire_conversations
from records.contact.models import Message
from tests.admin_users import INBOX, LOG

WORD = "Zanzibar"
MESSAGES, CASES = "/admin/records/message/", "/admin/assistant/labelledcase/"


def tables_holding(word):
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT FROM {table} AS whole WHERE whole::text ILIKE %s", [f"%{word}%"])
            if cursor.rowcount:
                yield table


def delete(owner, way, address, row):
    if way == "its page":
        owner.save(f"{address}{row.pk}/delete/")
    elif way == "the list":
        owner.post(address, {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"})
    elif way == "expiry":
        Turn.objects.filter(pk=row.pk).update(created=timezone.now() - timedelta(days=91))
        expire_conversations()
    else:
        type(row).objects.filter(pk=row.pk).delete()


@pytest.mark.parametrize("way", ["its page", "the list", "code"])
def test_a_message_that_was_searched_for_and_changed(owner, way):
    message = Message.objects.create(lang="en", name=WORD, email=f"{WORD}@example.com", text=WORD)
    for button in ("_save", "_continue"):
        owner.save(f"{MESSAGES}{message.pk}/change/?_changelist_filters=q%3D{WORD}", handled="on", **{button: "1"})
    assert Message.objects.get().handled and list(tables_holding(WORD)) == ["records_message"]
    delete(owner, way, MESSAGES, message)
    assert list(tables_holding(WORD)) == [] and WORD not in owner.read("/admin/")


def test_a_labelled_case(owner):
    case = LabelledCase.objects.create(lang="en", question=WORD, expect="answer", docs=["resume"])
    assert "errornote" not in owner.save(f"{CASES}{case.pk}/change/", facts="Brest")
    delete(owner, "its page", CASES, case)
    assert list(tables_holding(WORD)) == []


@pytest.mark.parametrize("way", ["its page", "the list", "expiry", "code"])
def test_a_question_that_was_followed_up(owner, asked, way):
    first = asked(f"Has she worked in {WORD}?")
    later = asked("Since when?", earlier=first.pk)
    pages = INBOX, f"{LOG}{later.pk}/change/"
    assert all(f"A follow-up to: <bdi>{first.question}" in owner.read(page) for page in pages)
    delete(owner, way, LOG, first)
    assert list(tables_holding(WORD)) == []
    if way == "the list":  # it deletes whole conversations
        assert not Turn.objects.exists()
        return
    assert all("Since when?" in (shown := owner.read(page)) and WORD not in shown for page in pages)


def test_an_upgrade_removes_the_copies_that_were_left(transactional_db):
    before = [("assistant", "0007_answer_threshold"), ("config", "0002_form_visits")]
    executor, user = MigrationExecutor(connection), User.objects.create_user("owner")
    latest = executor.loader.graph.leaf_nodes()
    try:
        executor.migrate(before)
        old = executor.loader.project_state(
            [*before, *(key for key in latest if key[0] not in dict(before))]
        ).apps.get_model
        for question, follows in [("Where?", ""), ("Since when?", "Where?"), ("And then?", WORD)]:
            old("assistant.Turn").objects.create(question=question, follows=follows)
        for model, name in [("message", WORD), ("article", "Terns")]:
            kind, _made = old("contenttypes.ContentType").objects.get_or_create(app_label="records", model=model)
            old("admin.LogEntry").objects.create(user_id=user.pk, content_type=kind, object_repr=name, action_flag=2)
        old("config.SavedForm").objects.create(key="1", fields=[], next_url=f"{MESSAGES}?q={WORD}")
        assert len(list(tables_holding(WORD))) == 3
    finally:
        MigrationExecutor(connection).migrate(latest)
    assert (list(tables_holding(WORD)), list(tables_holding("Terns"))) == ([], ["django_admin_log"])
    found = {turn.question: (bool(turn.earlier), turn.follows) for turn in Turn.objects.all()}
    assert found == {"Where?": (False, ""), "Since when?": (True, "Where?"), "And then?": (True, "")}
