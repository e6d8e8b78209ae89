"""What visitors asked in vain, grouped where they asked the same thing, in any language."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID, uuid4

from django.db.models import OuterRef, QuerySet, Subquery

from assistant.evidence.same_question import Phrasing, phrasing, same_as
from assistant.models import Turn
from assistant.turn.site_state import site_state
from records.languages import FALLBACK, languages
from records.text.words import words

MOST_TURNS = 3000  # the newest; older ones come into view as these are dealt with
MOST_COMPARED = 400  # groups that a new wording may join, the most asked first


@dataclass(frozen=True)
class Group:
    wordings: list[list[Turn]]  # in each, the newest turn first

    @property
    def turns(self) -> list[Turn]:
        return [turn for wording in self.wordings for turn in wording]

    @property
    def last_asked(self) -> datetime:
        return max(turn.created for turn in self.turns)

    @property
    def lead(self) -> Turn:
        return self.wordings[0][0]


def wordings(turns: QuerySet[Turn]) -> list[list[Turn]]:
    """The most asked first. "Since when?" is a different question after each subject."""
    found: dict[object, list[Turn]] = defaultdict(list)
    before = Subquery(Turn.objects.filter(pk=OuterRef("earlier")).values("question"))
    light = turns.defer("sources", "reply", "shown", "choices", "doubts", "new_reply")
    for turn in light.annotate(before=before).order_by("-created")[:MOST_TURNS]:
        after = tuple(words(turn.before)) if turn.before else turn.earlier
        found[tuple(words(turn.open_question)) or turn.open_question, after].append(turn)
    return sorted(found.values(), key=len, reverse=True)


def sort_in(waiting: QuerySet[Turn], may_go_on: Callable[[], bool]) -> bool:
    """A new wording is compared with each group's oldest question, so groups cannot drift.

    The result is stored. Returns whether any wording was new.
    """
    if not Turn.objects.filter(pk__in=waiting.order_by("-created")[:MOST_TURNS], group=None, earlier=None).exists():
        return False
    context, asked = site_state().context, wordings(waiting)

    def phrased(turn: Turn) -> Phrasing:
        return phrasing(turn.open_question, turn.lang if turn.lang in languages() else FALLBACK, context)

    founders: dict[UUID, Turn] = {}
    for turn in (turn for turns in asked for turn in turns if not turn.earlier):
        if turn.group and (turn.group not in founders or turn.created < founders[turn.group].created):
            founders[turn.group] = turn
    for turns in asked:
        group = next((turn.group for turn in turns if turn.group), None)
        if not (group or turns[0].earlier) and may_go_on():
            known = list(founders)[:MOST_COMPARED]
            index = same_as(phrased(turns[0]), [phrased(founders[key]) for key in known])
            group = uuid4() if index is None else known[index]
            founders.setdefault(group, turns[-1])
        if group and (new := [turn for turn in turns if not turn.group]):
            Turn.objects.filter(pk__in=[turn.pk for turn in new], group=None).update(group=group)
    return True


def groups(waiting: QuerySet[Turn], lang: str = FALLBACK) -> list[Group]:
    """The most asked first. A group is led by a wording in the reader's language, if it has one."""
    found: dict[UUID, Group] = defaultdict(lambda: Group([]))
    for turns in sorted(wordings(waiting), key=lambda turns: turns[0].lang != lang):
        found[next((turn.group for turn in turns if turn.group), turns[0].pk)].wordings.append(turns)
    return sorted(found.values(), key=lambda group: (len(group.turns), group.last_asked), reverse=True)


def split_off(turns: list[UUID]) -> None:
    Turn.objects.filter(pk__in=turns).update(group=uuid4())
