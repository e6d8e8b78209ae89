"""The log as CSV that a spreadsheet opens as text, whatever a visitor typed."""

import csv
import re
from collections.abc import AsyncIterator, Iterable, Iterator
from io import StringIO

from django.core.handlers.asgi import ASGIRequest
from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone

from assistant.models import Turn

COLUMNS = (
    *("created", "conversation", "channel", "lang", "question", "route", "kind", "outcome", "abandoned", "score"),
    *("threshold", "signals", "shown", "notices", "withheld", "reason", "sources", "input_tokens", "output_tokens"),
    *("cost", "seconds", "vote", "handled", "unanswered", "refused_by"),
)
LONGEST_CELL = 32_767  # Excel's limit
# Where the list separator is a semicolon, Excel ignores our quotes and starts a cell after each one, and on each line.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*+[=+\-@＝＋－＠])|^(?=[\t\r\n])")


def inert(text: str) -> str:
    return _FORMULA.sub("'", text)[:LONGEST_CELL]


def _cells(turn: Turn) -> list[object]:
    sources = [
        f"[{source.get('number', number)}] {source.get('title', '')} {source.get('url', '')}\n{source.get('text', '')}"
        for number, source in enumerate(turn.sources, 1)
    ]
    values = vars(turn) | {
        "created": f"{timezone.localtime(turn.created):%Y-%m-%d %H:%M:%S}",
        "signals": ", ".join(f"{name} {value}" for name, value in turn.signals.items()),
        "sources": "\n\n".join(sources),
        "unanswered": "\n".join(turn.unanswered),
        "cost": f"{turn.cost.normalize():f}",
    }
    return [inert(value) if isinstance(value, str) else value for value in map(values.get, COLUMNS)]


def _line(cells: Iterable[object]) -> str:
    out = StringIO()
    csv.writer(out).writerow(cells)
    return out.getvalue()


_HEAD = "\ufeff" + _line(COLUMNS)  # without the mark, Excel does not read UTF-8


def _lines(turns: QuerySet[Turn]) -> Iterator[str]:
    yield _HEAD
    yield from (_line(_cells(turn)) for turn in turns.iterator(chunk_size=200))


async def _awaited_lines(turns: QuerySet[Turn]) -> AsyncIterator[str]:
    yield _HEAD
    async for turn in turns.aiterator(chunk_size=200):
        yield _line(_cells(turn))


def download(request: HttpRequest, turns: QuerySet[Turn]) -> StreamingHttpResponse:
    # Django would read the whole log into memory to serve the other server's kind of iterator.
    lines = _awaited_lines if isinstance(request, ASGIRequest) else _lines
    headers = {"Content-Disposition": 'attachment; filename="questions.csv"'}
    light = turns.defer("reply", "choices", "new_reply")
    return StreamingHttpResponse(lines(light), content_type="text/csv; charset=utf-8", headers=headers)
