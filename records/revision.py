"""A name for the site's present state. What is cached under it lasts until the next edit."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from django.db import connection, migrations
from django.utils import timezone

from config.postgres.schema_and_locks import release
from records.models import Record, Revision

# BEFORE, so that two editors take this row's lock first and cannot deadlock on it.
# A migration has since changed the function, so it is made only where there is none.
_TRIGGER = """
DO $once$ BEGIN IF to_regproc('records_revise') IS NULL THEN
CREATE FUNCTION records_revise() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO records_revision (id, value) VALUES (1, gen_random_uuid())
        ON CONFLICT (id) DO UPDATE SET value = excluded.value;
    RETURN NULL;
END $$;
END IF; END $once$;
CREATE TRIGGER revise BEFORE INSERT OR UPDATE OR DELETE ON {table} EXECUTE FUNCTION records_revise();
"""


def watch(table: str) -> migrations.RunSQL:
    """A migration step after which any write to `table`, in bulk or by hand, changes the revision."""
    return migrations.RunSQL([_TRIGGER.format(table=table)], f"DROP TRIGGER revise ON {table}")


def lock_for_edit() -> None:
    """Hold off every other write until the transaction ends, so that a form checked now is still valid when saved."""
    Revision.objects.select_for_update().first()


@contextmanager
def unannounced() -> Iterator[None]:
    """Inside a transaction, for adding rows, which nobody sees before it commits. Editors meanwhile do not wait."""
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL vouchfolio.unannounced = on")
        yield
        cursor.execute("SET LOCAL vouchfolio.unannounced = off")
    Record.objects.filter(pk=0).update(position=0)  # it changes no row, but sets the trigger off


def revision() -> Hashable:
    """It changes with every write, and whenever the clock could publish or withdraw a text."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT (SELECT value FROM records_revision),"
            " (SELECT min(publish_at) FROM records_translation WHERE publish_at > %(now)s),"
            " (SELECT min(expires_at) FROM records_record WHERE expires_at > %(now)s)",
            {"now": timezone.now()},
        )
        return (*cursor.fetchone(), timezone.localdate())


class SharedReading:
    """`revision()` for a crowd. One query serves all who arrived before it began, so none gets an older state."""

    def __init__(self) -> None:
        self._lock, self._begun = threading.Lock(), 0
        self._latest: tuple[int, Hashable] = (0, None)

    def __call__(self) -> Hashable:
        if connection.in_atomic_block:
            return revision()  # which only this thread may see
        arrived = self._begun
        with self._lock:
            if self._latest[0] <= arrived:
                self._begun += 1
                try:
                    self._latest = (self._begun, revision())
                finally:
                    release()
            return self._latest[1]
