"""Texts that are made to be slow. The tests count steps on such texts, and these rows measure the seconds."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from assistant.questions import read, warm_up
from assistant.sources import Exchange
from benchmarks.figures import Figure, ms
from benchmarks.running_site import running
from records.languages import language, languages
from records.languages.file_format import PATTERNS, SPACED_PATTERNS, kind_of
from records.text.markdown_html import outline, render
from records.text.patterns import phrases, spaced
from records.text.sentences import sentence_spans
from records.transfer.formats import parse_markdown
from records.transfer.images import replace_addresses
from records.transfer.report import Invalid
from tests.assistant.questions.cases import OMAR, cases, demo

MARKDOWN = ["https://", "https://a....", "# a\n", '<h2 id="a">', "![a](//b)"]
SENTENCES = [".", "a. ", "(", '"a. B', "[1", "a\n", ". [1]", " ", "a.", "(a. B "]
ADDRESSES = ["](", "<img ", "]({{", "[a", "`a", "](<"]
QUESTIONS = ["a", "her ", "how much ", "ok ", "1", "1 ", ", ", "(", '"', "“", "Omar ", "Омар-"]
QUESTIONS += ["她", "她和", "ها ", "می‌", "و", "क्या "]
ODD_QUESTIONS = ["😀", "a", "a ", "1,", "[", "她", "e\u0301"]
DOUBLING = "a0: &a0 [x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(28))
FRONT_MATTER = [DOUBLING, "a: &a [*a]", "a: " + "[" * 600]
NOISE_SECONDS = 0.05  # allowed on top of a ratio, since a short run's time is mostly noise


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    """Processor time. Older objects are frozen, as in the server, so that the call does not pay to collect them."""
    gc.freeze()
    began = time.process_time()
    try:
        work(*arguments)
        return time.process_time() - began
    finally:
        gc.unfreeze()


def _within(measure: str, seconds: float, target: float) -> Figure:
    return Figure(measure, ms(seconds), "", ms(target), seconds < target)


def _growth(measure: str, pairs: list[tuple[float, float]], most: int) -> Figure:
    """Each pair holds the seconds for a short text and for a long one."""
    reached = all(long < most * short + NOISE_SECONDS for short, long in pairs)
    return Figure(measure, f"{max(long / short for short, long in pairs):.1f} times", "", f"{most} times", reached)


def _read(unit: str, length: int) -> None:
    text = (unit * length)[:length]
    for question in (text, "the second one"):
        read(question, "en", [Exchange(text, text)], OMAR, classify=False)


def _matching(lang: str) -> tuple[float, float]:
    tables = language(lang).tables
    keys = [(table, key) for table in tables for key in tables[table]]
    compiled = [phrases(lang, *key) for key in keys if kind_of(*key) in (PATTERNS, SPACED_PATTERNS)]
    question = tables["examples"]["terms"].split("\n")[0]

    def seconds(size: int) -> float:
        line = spaced(f"{question} " * (size // 20) + question[0] * size + " " + "1." * size)
        return _seconds(lambda: [pattern.findall(line) for pattern in compiled])

    return seconds(400), seconds(3200)


def _refuse_front_matter() -> None:
    for front in FRONT_MATTER:
        with suppress(Invalid):
            parse_markdown(f"---\n{front}\n---\n", lambda key: None)
            raise RuntimeError("Front matter that expands without end was accepted")


def hostile_text() -> Iterator[Figure]:
    """Each figure is that of the slowest text of its kind."""
    warm_up()
    seconds = max(_seconds(lambda text: outline(render(text)), piece * 3000) for piece in MARKDOWN)
    yield _within("Rendering 3,000 repeats of a piece of Markdown", seconds, 3)
    seconds = max(_seconds(sentence_spans, "x" + piece * 20_000, "en") for piece in SENTENCES)
    yield _within("Splitting 20,000 repeats into sentences", seconds, 3)
    seconds = max(_seconds(replace_addresses, piece * 20_000, lambda address: None) for piece in ADDRESSES)
    yield _within("Finding the links in 20,000 repeats", seconds, 2)
    yield _within("Refusing front matter that expands without end", _seconds(_refuse_front_matter), 3)
    yield _growth("Matching a language's patterns on 8 times the text", list(map(_matching, languages())), 24)
    readings = [[_seconds(_read, unit, length) for length in (50, 500, 2000)] for unit in QUESTIONS]
    yield _within("Reading a question of 2,000 characters and a follow-up", max(row[2] for row in readings), 0.6)
    yield _growth("The same, over one of 500 characters", [(short, long) for _, short, long in readings], 8)
    direct, context = [case for case in cases("required") if case["set"] == "direct-refusals"], demo()
    seconds = _seconds(lambda: [read(case["question"], case["lang"], (), context) for case in direct])
    yield _within("Reading a question that a pattern refuses, on average", seconds / len(direct), 0.004)


def odd_questions() -> Iterator[Figure]:
    with running("demo") as stack:
        seconds = max(stack.ask((unit * 1000)[:1000]).seconds for unit in ODD_QUESTIONS)
    yield _within("The slowest reply to 1,000 characters of nonsense", seconds, 30)
