"""What every layer of a turn is given."""

import time
from dataclasses import dataclass, field

from assistant.sources import Exchange
from assistant.turn.site_state import SiteState


@dataclass(frozen=True)
class Inquiry:
    question: str
    page_lang: str
    site: SiteState  # as it stood when the question was taken
    history: tuple[Exchange, ...] = ()
    began: float = field(default_factory=time.monotonic)
    page: str = ""  # the path or address of the page that the visitor is on
