"""Released ways to take the locks on editing and on transfers."""

from django.http import HttpRequest

from config.postgres.schema_and_locks import exclusively
from records.revision import lock_for_edit
from records.transfer.importing import LOCK


def take_turn(request: HttpRequest) -> None:
    if request.method == "POST":
        lock_for_edit()


def lock() -> None:
    with exclusively(LOCK):
        pass  # in a transaction, the lock lasts until the transaction ends
