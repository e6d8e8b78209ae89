"""The day that the site is noticed: the demo with 500 more articles, in quote mode, with every local model."""

import random
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from statistics import median, quantiles

from benchmarks import corpus
from benchmarks.figures import Figure, ms
from benchmarks.running_site import Stack, Turn, running
from config import folders
from config.launcher.stack import DEMO
from records.languages import language

ARTICLES = 500
VISITORS, ARRIVAL_SECONDS = 300, 5
PAGE_SECONDS, ANSWER_SECONDS, BUSY_SECONDS = 0.5, 12, 0.5
BROWSER = {"Accept-Encoding": "gzip"}
SUGGESTED = ("current", "projects", "services", "writing")


def large_site() -> AbstractContextManager[Stack]:
    folder = shutil.copytree(DEMO, folders.home() / "large-site", dirs_exist_ok=True)
    return running("large", corpus.write_site(folder, corpus.paragraphs(ARTICLES)))


def _visits() -> list[tuple[list[str], str, str]]:
    """Each one's pages, question and language. A third choose a suggested question, and no other is asked twice."""
    chance, each = random.Random(3), VISITORS // 3
    asked = [
        *((language("en").phrase("suggestions", chance.choice(SUGGESTED)), "en") for _ in range(each)),
        *((case["question"], case["lang"]) for case in chance.sample(corpus.golden("answer"), each)),
        *((question, "en") for question in corpus.questions(each)),
    ]
    chance.shuffle(asked)

    def pages(lang: str) -> list[str]:
        below = ["", chance.choice(["articles/", "cv/"]), f"articles/notes-{chance.randrange(ARTICLES)}/"]
        return [f"/{lang}/{path}" for path in below]

    return [(pages(lang), question, lang) for question, lang in asked]


def rush(stack: Stack) -> Iterator[Figure]:
    began = time.monotonic() + 0.5

    def visit(number: int, plan: tuple[list[str], str, str]) -> tuple[list[tuple[int, float]], Turn]:
        paths, question, lang = plan
        time.sleep(max(0, began + number * ARRIVAL_SECONDS / VISITORS - time.monotonic()))
        return [stack.request(path, BROWSER) for path in paths], stack.ask(question, lang)

    with ThreadPoolExecutor(VISITORS) as visitors:
        visits = list(visitors.map(visit, range(VISITORS), _visits()))
    pages, turns = [page for seen, _ in visits for page in seen], [turn for _, turn in visits]
    answered = [turn.seconds for turn in turns if turn.outcome not in (None, "unavailable")]
    busy = [turn.began - turn.asked for turn in turns if turn.status == 429]
    failed = sum(status != 200 for status, _ in pages) + len(turns) - len(answered) - len(busy)
    yield Figure(f"{VISITORS} visitors in {ARRIVAL_SECONDS} s: requests that failed", str(failed), "", "0", not failed)
    waits = [seconds for _, seconds in pages]
    slow = quantiles(waits, n=20)[-1]
    ours = f"{ms(slow)}; median {ms(median(waits))}"
    yield Figure("Their pages, at the 95th percentile", ours, "", f"{PAGE_SECONDS} s", slow < PAGE_SECONDS)
    yield Figure("Their questions that were answered", str(len(answered)), "", "200", len(answered) >= 200)
    for measure, seconds, target in (("answered", answered, ANSWER_SECONDS), ("told `busy`", busy, BUSY_SECONDS)):
        slowest = max(seconds, default=0)
        ours = f"{slowest:.2f} s"
        yield Figure(f"The slowest of {len(seconds)} {measure}", ours, "", f"{target} s", slowest <= target)


def crowd() -> Iterator[Figure]:
    """On a server that has just started, so that nothing is cached."""
    with large_site() as stack:
        yield from rush(stack)
