import random

import pytest

from assistant.gate import Blocked, Rules, SentenceStream, check_answer
from assistant.gate.stream import HOLD_BACK
from assistant.sources import Source
from records.languages import languages
from records.text.sentences import sentence_spans
from tests.work import is_linear, never_hanging


def streamed(chunks, lang="en", complete=True):
    stream = SentenceStream(lang)
    return [sentence for chunk in chunks for sentence in stream.feed(chunk)] + stream.finish(complete)


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "She trained 48 analysts. [2]¦ She left.[1][3]¦ It grew [1, 2]."),
        ("en", "Prof. Vale cut delay by 2.5 days [1]."),
        ("en", "She uses Node.js and ASP.NET, e.g. at https://a.example.com/x?y=1 [1].¦ iOS came later [2]."),
        ("en", "She met J. R. Vale at Acme Inc. in the U.S.¦ She liked it [1]."),
        ("en", 'She wrote "Why? A Study. Part Two" in 2020 [1].¦ It sold [1].'),
        ("en", 'A stray " mark holds nothing back [1].¦ Nor ( this [2].¦ Done [3].'),
        ("en", "Results:¦\n\n1. It is small [1]¦\n2. It is fast [1].¦\n- It is cheap [2]"),
        ("en", "Yes. She led it [1].¦ It ended [1]."),
        ("de", "Sie kam am 15. März, z. B. mit Dr. Vale [1].¦ Es waren 12.¦ Sie ging [1]."),
        ("fr", "Elle a écrit « Pourquoi ? » en 2020 [1].¦ M. Vale l'a lu [1]."),
        ("fa", "دقت ۹۸.۵ است [۱، ۲].¦ چرا؟¦ مقالهٔ «چرا؟» را نوشت [۲]."),
        ("hi", "उन्होंने डॉ. वेल के साथ काम किया [1]।¦ फिर गईं।[2]"),
        ("zh", "她做过审计[1]。¦她教过统计[2]。"),
        ("zh", "她写了《为什么？》一文。【1】¦效果如下。¦误差降了[1]！"),
    ],
)
def test_boundaries_wherever_the_stream_is_cut(lang, marked):
    text, expected = marked.replace("¦", ""), [sentence.strip() for sentence in marked.split("¦")]
    assert streamed(text, lang) == expected
    for cut in range(len(text)):
        assert streamed([text[:cut], text[cut:]], lang) == expected


def test_random_text_splits_the_same_however_it_is_cut():
    chance = random.Random(4)
    pieces = [*".....!?…؟।。\n\"“”«»()《》'[],،*-1٣", *"      ", "[1]", " [2, 3]", "【۲】", "[Source 1]", "Dr", "etc"]
    pieces += ["She", "the", "Yes", "A", "z", "15", "März", "او", "她", "डॉ", "\u200f", "word " * 40, "x" * 500]
    for _ in range(1500):
        text, lang = "".join(chance.choices(pieces, k=chance.randint(1, 30))), chance.choice([*languages()])
        cuts = sorted(chance.choices(range(len(text) + 1), k=chance.randint(1, 40)))
        chunks = [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
        complete = chance.random() < 0.7
        whole = streamed([text], lang, complete)
        assert streamed(chunks, lang, complete) == whole, text
        assert not complete or sum(sentence.count("她") for sentence in whole) == text.count("她")


def test_a_sentence_is_released_by_the_first_letter_of_the_next():
    stream = SentenceStream("en")
    assert stream.feed("She led it [1]") == [] and stream.candidate() is None
    assert stream.feed(". ") == [] and stream.candidate() == "She led it [1]."
    assert stream.feed("S") == ["She led it [1]."] and stream.candidate() is None


@pytest.mark.parametrize(
    ("tail", "kept"),
    [("She joined in 20", False), ("It was 2.", False), ("She left [1]", False), ("She left. [", False),
     ("She left [1].", True), ("She left. [1]", True)],
)  # fmt: skip
def test_a_cut_off_answer_keeps_only_whole_cited_sentences(tail, kept):
    assert streamed([f"She came [1]. {tail}"], complete=False) == ["She came [1].", *[tail] * kept]


def test_a_finished_line_outlives_a_cut():
    assert streamed(["- She came [1]\n- She le"], complete=False) == ["- She came [1]"]


def test_the_hold_back_is_bounded_and_what_overflows_is_stopped():
    assert SentenceStream("en").feed("word " * HOLD_BACK)
    ((_, verdict),) = check_answer("word " * HOLD_BACK + "[1].", [Source("word")], Rules("en"))
    assert isinstance(verdict, Blocked) and verdict.check == "length"


def test_markdown_wraps_lines_but_not_blocks():
    text = "## Work\nI built it\nin Leeds. It ran.\n\n- one\n- two\n\n| a | b |\n| 1 | 2 |"
    found = [text[start:end] for start, end in sentence_spans(text, "en")]
    assert found == ["## Work", "I built it\nin Leeds.", "It ran.", "- one", "- two", "| a | b |", "| 1 | 2 |"]


@pytest.mark.parametrize("unit", [".", "a. ", "(", '"a. B', "[1", "a\n", ". [1]", " ", "a.", "(a. B "])
def test_splitting_takes_linear_time(unit):
    def work(count):
        return sentence_spans("x" + unit * count, "en")

    assert is_linear(work, 1000)
    with never_hanging():
        work(70_000)
