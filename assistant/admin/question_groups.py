"""What visitors asked in vain, grouped by meaning across languages."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.conf import settings
from django.db.models import Q, QuerySet

from assistant.models import Turn
from assistant.questions.owner_and_titles import names
from assistant.questions.question import impersonal
from assistant.turn.site_state import site_state
from config.errors import SetupError
from content.local_models.runtime import sentence_encoder, unit
from records.languages import FALLBACK, languages
from records.text.words import keywords, words

MOST_TURNS = 3000  # the newest; older ones come into view as these are dealt with
MOST_COMPARED = 400  # different wordings, the most asked first; the rest are grouped by wording alone
SAME_MEANING = 0.62


@dataclass(frozen=True)
class Group:
    wordings: list[list[Turn]]  # the most asked first, and in each the newest first

    @property
    def turns(self) -> list[Turn]:
        return [turn for wording in self.wordings for turn in wording]

    @property
    def lead(self) -> Turn:
        return self.wordings[0][0]


def open_turns() -> QuerySet[Turn]:
    failed = Q(outcome__in=["unknown", "related", "stopped"]) | Q(vote=-1)
    return Turn.objects.filter(failed, handled=False)


@lru_cache(maxsize=4 * MOST_COMPARED)
def _meaning(question: str, lang: str) -> np.ndarray:
    # Whole questions that share a frame, such as "Has she worked with …?", look alike. Their keywords part them.
    return unit(sentence_encoder().embed([question, " ".join(keywords(question, lang))]).sum(axis=0))


def _meanings(turns: list[Turn]) -> list[np.ndarray]:
    if not settings.LOCAL_MODELS:
        return []
    owner = names(site_state().context)
    asked = [(turn.question, turn.lang if turn.lang in languages() else FALLBACK) for turn in turns]
    try:
        return [_meaning(impersonal(question, lang, owner), lang) for question, lang in asked]
    except SetupError:  # the model cannot be loaded, and `doctor` says why
        return []


def groups() -> list[Group]:
    """The most asked first. A wording joins the group whose first question it is nearest to, so groups cannot drift."""
    by_wording = defaultdict(list)
    for turn in open_turns().only("question", "lang", "outcome", "vote", "created").order_by("-created")[:MOST_TURNS]:
        by_wording[" ".join(words(turn.question)) or turn.question].append(turn)
    wordings = sorted(by_wording.values(), key=len, reverse=True)
    meanings = _meanings([turns[0] for turns in wordings[:MOST_COMPARED]])
    found: list[Group] = []
    leads: list[np.ndarray] = []
    for turns, meaning in zip(wordings, meanings, strict=False):
        nearness = np.array(leads) @ meaning if leads else np.zeros(1)
        if nearness.max() >= SAME_MEANING:
            found[int(nearness.argmax())].wordings.append(turns)
        else:
            found.append(Group([turns]))
            leads.append(meaning)
    found += [Group([turns]) for turns in wordings[len(meanings) :]]
    return sorted(found, key=lambda group: len(group.turns), reverse=True)
