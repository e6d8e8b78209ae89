"""The monthly cap. A paid call reserves its upper bound first, and settles afterwards for what it used."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import F, OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from assistant.llm import longest_answer_seconds
from assistant.models import Charge, Month
from content.vectors.embedder import EmbedderDown

logger = logging.getLogger("assistant.budget")  # the name that log filters know
MILLION = 1_000_000
WARNING_LEVELS = (80, 100)

# One statement: the month's row lock decides between any number of processes, and a crash cannot split it.
_RESERVE = """
    WITH month AS (
        INSERT INTO assistant_month AS month (first_day, spent, refused_at_cap, warned)
        SELECT %(month)s, %(bound)s, 0, 0 WHERE %(bound)s <= %(cap)s
        ON CONFLICT (first_day) DO UPDATE SET spent = month.spent + %(bound)s
            WHERE month.spent + %(bound)s <= %(cap)s OR %(bound)s = 0
        RETURNING first_day
    )
    INSERT INTO assistant_charge (month_id, created, purpose, cost, settled)
    SELECT first_day, now(), %(purpose)s, %(bound)s, false FROM month RETURNING id
"""
_SETTLE = """
    WITH charge AS (
        UPDATE assistant_charge SET cost = %(cost)s, settled = true WHERE id = %(charge)s AND NOT settled
        RETURNING month_id
    )
    UPDATE assistant_month SET spent = spent - %(bound)s + %(cost)s FROM charge WHERE first_day = charge.month_id
"""


@dataclass(frozen=True)
class Reservation:
    charge: int
    bound: Decimal


@dataclass(frozen=True)
class Standing:
    spent: Decimal
    cap: Decimal
    level: int  # 0, 80 or 100


def this_month() -> date:
    return timezone.now().date().replace(day=1)


def chat_cost(input_tokens: int, output_tokens: int, cache_writes: int = 0) -> Decimal:
    """`cache_writes` are among the input tokens, and never cost less than the others."""
    dearer: Decimal = settings.CHAT_PRICE_CACHE_WRITE - settings.CHAT_PRICE_INPUT
    surcharge = cache_writes * max(dearer, Decimal(0))
    plain = input_tokens * settings.CHAT_PRICE_INPUT + output_tokens * settings.CHAT_PRICE_OUTPUT
    return Decimal(plain + surcharge) / MILLION


def _spend(month: date) -> tuple[Decimal, Decimal, Decimal]:
    """What is charged; the same without calls that may still be running; and the cap that last turned one away."""
    since = timezone.now() - timedelta(seconds=longest_answer_seconds())
    running = Charge.objects.filter(month=OuterRef("pk"), settled=False, created__gt=since).values("month")
    firm = F("spent") - Coalesce(Subquery(running.annotate(sum=Sum("cost")).values("sum")), Decimal(0))
    found = Month.objects.filter(first_day=month).annotate(firm=firm).values_list("spent", "firm", "refused_at_cap")
    return found.first() or (Decimal(0), Decimal(0), Decimal(0))


def reserve(purpose: str, bound: Decimal) -> Reservation | None:
    """None when the cap leaves no room, or when the spend cannot be known. Either way, make no call."""
    month, cap = this_month(), settings.MONTHLY_BUDGET_USD
    try:
        with connection.cursor() as cursor:
            cursor.execute(_RESERVE, {"month": month, "bound": bound, "cap": cap, "purpose": purpose})
            if row := cursor.fetchone():
                return Reservation(row[0], bound)
        # Running calls may fill the cap for a moment. The cap counts as reached only if it is full without them.
        if _spend(month)[1] + bound > cap:
            Month.objects.update_or_create(first_day=month, defaults={"refused_at_cap": cap})
        logger.warning("The monthly cap of $%s leaves no room for this %s call", cap, purpose)
    except DatabaseError as error:
        logger.error("The spend cannot be known, so no model is called: %s", error)
    return None


def settle(reservation: Reservation, cost: Decimal) -> None:
    """In the month of the reservation. If this fails or never runs, the upper bound stays charged."""
    try:
        with connection.cursor() as cursor:
            cursor.execute(_SETTLE, {"charge": reservation.charge, "bound": reservation.bound, "cost": cost})
    except DatabaseError as error:
        logger.error("A call could not be settled, so its upper bound stays charged: %s", error)


def standing() -> Standing:
    """Reservations stop the spend just short of the cap, so a call turned away counts as 100%."""
    (spent, firm, refused_at_cap), cap = _spend(this_month()), settings.MONTHLY_BUDGET_USD
    reached = [level for level in WARNING_LEVELS if firm and firm * 100 >= cap * level]
    return Standing(spent, cap, 100 if 0 < cap <= refused_at_cap else max(reached, default=0))


@contextmanager
def metered_embedding(texts: Sequence[str]) -> Iterator[Callable[[object], None]]:
    """Around a hosted embedding call. Give the yielded function the reported tokens, or False if nothing is billed."""
    most = sum(len(text.encode(errors="replace")) for text in texts)
    reservation = reserve("embedding", most * settings.EMBEDDING_PRICE / MILLION)
    if not reservation:
        raise EmbedderDown("the monthly cap is reached, or the spend cannot be known")
    reported: list[object] = [None]
    try:
        yield reported.append
    finally:
        tokens = reported[-1]
        used = 0 if tokens is False else tokens if type(tokens) is int and 0 < tokens <= most else most
        settle(reservation, used * settings.EMBEDDING_PRICE / MILLION)
