"""What every layer of a turn is given."""

import threading
import time
from dataclasses import dataclass, field
from datetime import date

from django.conf import settings
from django.utils import timezone

from assistant.sources import Exchange
from assistant.turn.site_state import SiteState

EARLIER_QUESTIONS = 3  # that a chat model is told with a follow-up


@dataclass(frozen=True)
class Inquiry:
    question: str
    page_lang: str
    site: SiteState  # as it stood when the question was taken
    history: tuple[Exchange, ...] = ()
    began: float = field(default_factory=time.monotonic)
    page: str = ""  # the path or address of the page that the visitor is on
    abandoned: threading.Event = field(default_factory=threading.Event)  # set when nobody waits for the reply

    @property
    def today(self) -> date:
        return self.site.context.today or timezone.localdate()

    @property
    def classify(self) -> bool:
        return bool(settings.LOCAL_MODELS)
