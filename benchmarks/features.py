"""Every feature, by each way that users call it, on a site of the usual size and on one ten times as large."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import httpx2

from benchmarks.figures import Figure, ms
from benchmarks.invented_exports import PERSON, Exports
from benchmarks.running_site import Stack, running
from config import folders
from tests.admin_users import Inputs
from tests.live_server import website

Times = Iterator[tuple[str, float]]
TURNS = 1000  # in the log, at the usual size
_LOG = """
import json, pathlib
asked = [json.loads(line)["question"] for line in pathlib.Path(%r).read_text().splitlines()]
Turn.objects.bulk_create(
    Turn(question=asked[n %% len(asked)], lang="en", conversation=f"{n // 3:032}", shown="A reply. " * 30,
         outcome="answered" if n %% 7 else "unknown")
    for n in range(%d)
)
"""
ANSWERS = 20  # of the owner's own, at the usual size
QUESTIONS = Path(__file__).parent / "tuning" / "same_questions" / "mixed.jsonl"
_ANSWER = """
for question in %r:
    record = Record.objects.create(kind="answer", original="en")
    Translation.objects.create(record=record, lang="en", title=question, summary="Yes, gladly.", draft=False)
"""
_ARTICLES = "print(list(Record.objects.filter(slug__startswith='notes-').values_list('pk', flat=True)[:3]))"
_SEARCHED = ("ledger", "winter garden", "the client", "night shift", "Kafka")
_PAGES = {
    "The home page": "/en/",
    "The CV": "/en/cv/",
    "The list of articles": "/en/articles/",
    "An article": "/en/articles/notes-7/",
    "The feed": "/en/feed.xml",
    "The sitemap": "/sitemap.xml",
}
_ADMIN_PAGES = {
    "The dashboard": "/admin/",
    "The list of articles": "/admin/records/article/",
    "A search in it": "/admin/records/article/?q=garden",
    "The log": "/admin/assistant/turn/",
    "A search in the log": "/admin/assistant/turn/?q=kafka",
    "The log as CSV": "/admin/assistant/turn/export/",
    "The inbox": "/admin/assistant/inbox/",
    "The week so far": "/admin/assistant/weeklymail/",
}


def _seconds(work: Callable[[], object]) -> float:
    began = time.monotonic()
    work()
    return time.monotonic() - began


def _fetched(client: httpx2.Client, paths: Iterable[str]) -> float:
    return median(_seconds(lambda path=path: client.get(path).raise_for_status()) for path in paths)


def _pages_and_admin(stack: Stack, admin: httpx2.Client) -> Times:
    """Each round begins with a save, so no page of it is cached."""
    rounds = []
    for number in json.loads(stack.command("shell", "-v", "0", "-c", _ARTICLES)):
        form = f"/admin/records/article/{number}/change/"
        times = {"Admin: an article's form": _fetched(admin, [form])}
        values = Inputs(admin.get(form).text).values
        values["body"][0] += "\r\n\r\nOne more paragraph."
        began = time.monotonic()
        if not admin.post(form, data=values).is_redirect:
            raise RuntimeError("The article was not saved")
        times["Admin: saving it"] = time.monotonic() - began
        times |= {f"{name}, after an edit": _fetched(admin, [path]) for name, path in _PAGES.items()}
        time.sleep(5)  # for the worker to embed it
        times["Chat: the first question after an edit"] = stack.ask("Where does he work now?").seconds
        times |= {f"Admin: {name[0].lower()}{name[1:]}": _fetched(admin, [p]) for name, p in _ADMIN_PAGES.items()}
        rounds.append(times)
    return ((name, median(times[name] for times in rounds)) for name in rounds[0])


def _chat(stack: Stack, first: int) -> Times:
    cases = map(json.loads, (PERSON / "everyday.jsonl").read_text().splitlines()[first::3])
    turns = [stack.ask(case["question"], case["lang"]) for case in cases if not case.get("before")]
    for route in ("records", "search"):
        yield f"Chat: an answer from {route}", median(t.seconds for t in turns if t.events[-1][1]["route"] == route)
    yield f"Chat: the slowest of {len(turns)}", max(turn.seconds for turn in turns)


def _downloads(admin: httpx2.Client) -> Times:
    yield "The CV's PDF, in three languages", _fetched(admin, [f"/{lang}/cv.pdf" for lang in ("en", "fa", "zh")])
    yield "The CV's PDF again", _fetched(admin, ["/en/cv.pdf"] * 3)
    yield "Admin: a new backup", _seconds(lambda: admin.post("/admin/backups/").raise_for_status())


def _own_answers(stack: Stack, admin: httpx2.Client, times: int) -> Times:
    def listed(start: int | None = 0) -> None:
        while start is not None:
            typed = {"title": "Has he worked with Kafka?", "summary": "Yes.", "original": "en", "start": start}
            start = admin.post("/admin/records/answer/reach/", data=typed).raise_for_status().json()["next"]

    groups = [group for group in map(json.loads, QUESTIONS.read_text().splitlines()) if group["lang"] == "en"]
    stack.command("shell", "-v", "0", "-c", _ANSWER % [group["question"] for group in groups[: ANSWERS * times]])
    yield "Chat: the first question after adding own answers", stack.ask("Where did he study?").seconds
    reworded = (group["same"][0] for group in groups[:9])
    yield "Chat: an own answer", median(stack.ask(one["question"], one["lang"]).seconds for one in reworded)
    yield from ((f"{name}, beside own answers", seconds) for name, seconds in _chat(stack, first=1))
    yield "Admin: the logged questions that a new answer would take", _seconds(listed)


def _commands(stack: Stack, exports: Exports, site: Path) -> Times:
    def timed(*arguments: str) -> float:
        return _seconds(partial(stack.command, *arguments))

    yield "`help`", timed("help")
    yield "`ask`", timed("ask", "How did he speed up the reconciliation?")
    yield "`doctor`", timed("doctor")
    yield "`import_site`, unchanged", timed("import_site", str(site))
    with website(exports.pages()) as live:
        for form, arguments in {**exports.others(), "A live site": [live.url]}.items():
            yield f"`import_site --dry-run`: {form}", timed("import_site", *arguments, "--dry-run", "--accept")
    yield "`export_site`", timed("export_site", str(site.with_name("exported.zip")))
    yield "`backup`", timed("backup", backup := str(site.with_name("backup.zip")))
    yield "`calibrate_threshold`", _seconds(partial(stack.command, "calibrate_threshold", check=False))
    with_own_home = Stack(0, 0, stack.environment | {"VOUCHFOLIO_HOME": f"{site.parent}-restored"}, 0)
    yield "`restore`, into a new home", _seconds(partial(with_own_home.command, "restore", backup))


def _measured(times: int) -> Times:
    exports = Exports(folders.home() / f"exports-{times}", times)
    with running(f"features-{times}", site := exports.site()) as stack, stack.admin() as admin:
        yield "A first start, which imports and embeds the site", stack.start_seconds
        stack.command("shell", "-v", "0", "-c", _LOG % (str(PERSON / "everyday.jsonl"), TURNS * times))
        yield from _pages_and_admin(stack, admin)
        yield "The search page", _fetched(admin, (f"/en/search/?q={query}" for query in _SEARCHED))
        yield from _chat(stack, first=0)
        yield from _downloads(admin)
        yield from _commands(stack, exports, site)
        yield from _own_answers(stack, admin, times)


def _shown(seconds: float) -> str:
    return ms(seconds) if seconds < 1 else f"{seconds:.1f} s"


def features() -> Iterator[Figure]:
    usual = dict(_measured(1))
    for name, seconds in _measured(10):
        yield Figure(name, f"{_shown(usual[name])}; {_shown(seconds)} at ten times the size")
