"""An answer on availability soon stops being true, so one that goes ahead of a refusal needs a date."""

from datetime import datetime, timedelta

from django.utils import timezone

from records.text.patterns import joined, phrases, spaced
from records.text.tokens import Tokens

USUAL_DAYS = 90  # for which an imported one stands, if its file gives no date


def is_on_availability(question: str, answer: str, lang: str) -> bool:
    asks = phrases(lang, "fees", "availability").search(joined(spaced(question), lang))
    return bool(asks or Tokens(answer, lang).find("promises", "availability"))


def usual_lapse() -> datetime:
    return timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=USUAL_DAYS)
