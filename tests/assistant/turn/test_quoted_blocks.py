import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.evidence.passages import Passage, chunk_passage
from assistant.sources import Source
from assistant.turn import events
from assistant.turn.quoted_blocks import blocks
from content.chunking import chunk_markdown
from content.models import Chunk
from records.models import Kind


def passages(markdown):
    return [Passage(Source(piece.text, lang="en"), piece.sentences) for piece in chunk_markdown(markdown, "en")]


def whole(passage):
    return blocks(passage, (0, len(passage.source.text)))


def stored(chunk):
    return [chunk_passage(chunk.translation, chunk)]


def paragraph(text):
    return {"type": "paragraph", "text": text}


def listed(*items, start=None):
    return {"type": "list", "start": start, "items": list(items)}


def table(header, *rows):
    return {"type": "table", "header": header, "rows": list(rows)}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("One **bold** line.\nIt wraps.\n\nTwo.", [paragraph("One bold line. It wraps."), paragraph("Two.")]),
        (
            "Steps:\n- Mix. Rest.\n- Bake\n\nEat.",
            [paragraph("Steps:"), listed("Mix. Rest.", "Bake"), paragraph("Eat.")],
        ),
        ("* Mix\n* Bake", [listed("Mix", "Bake")]),
        ("3. Mix\n\n4. Bake", [listed("Mix", "Bake", start=3)]),
        ("Do this\n1. Mix\n2. Bake", [paragraph("Do this"), listed("Mix", "Bake", start=1)]),
        ("| | Now |\n|:-|-:|\n| a \\| b | - 5 |\n| `c` | |", [table(["", "Now"], ["a | b", "- 5"], ["c", ""])]),
        ("Old | New\n--- | ---\n1 | 2\n3 | 4", [table(["Old", "New"], ["1", "2"], ["3", "4"])]),
        ("|a|\n|-|\n|1|\n\n|b|\n|-|\n|2|", [table(["a"], ["1"]), table(["b"], ["2"])]),
        ("Either | or.", [paragraph("Either | or.")]),
        (
            "Run:\n\n```sh\nls *a* | wc\n```\n\nDone.",
            [paragraph("Run:"), {"type": "code", "text": "ls *a* | wc"}, paragraph("Done.")],
        ),
    ],
)
def test_markdown_keeps_its_shape(markdown, expected, newline):
    [passage] = passages(markdown.replace("\n", newline))
    assert whole(passage) == expected


def test_one_row_comes_under_its_header():
    [passage] = passages("| Measure | After |\n|-|-|\n| Bill | £17,500 |\n| Runs | 4 |")
    assert blocks(passage, passage.sentences[2]) == [table(["Measure", "After"], ["Runs", "4"])]


def test_a_record_is_an_entry_and_its_text_stays_as_released(write):
    write(Kind.WORK, title="Lead", organisation="Mill", summary="Ran it.", record={"start": "2021-03", "end": "2022"})
    [passage] = stored(Chunk.objects.get())
    quote = events.quote(passage, (0, len(passage.source.text)))
    assert quote["text"] == "Lead | Mill | March 2021 – 2022\nRan it."
    entry = {"type": "entry", "title": "Lead", "facts": ["Mill", "March 2021 – 2022"]}
    assert quote["blocks"] == quote["citations"][0]["blocks"] == [entry, paragraph("Ran it.")]


def strings(value):
    if isinstance(value, dict):
        value = [inner for key, inner in value.items() if key != "type"]
    return value if isinstance(value, str) else " ".join(map(strings, value)) if isinstance(value, list) else ""


def letters(text):
    return "".join(regex.findall(r"\p{L}", text))


def test_the_demos_blocks_hold_every_word_and_no_bar(demo):
    for chunk in Chunk.objects.select_related("translation__record"):
        for passage in stored(chunk):
            quote = events.quote(passage, (0, len(passage.source.text)))
            assert letters(quote["text"]) in letters(strings(quote["blocks"]))
            assert "|" not in strings(quote["blocks"])


LINES = [
    "Ab cd. Ef gh.",
    "- ij",
    "2. kl",
    "| mn | op |",
    "|-|-|",
    "qr | st",
    "```",
    "> uv",
    "",
    "    wx",
    "## yz",
    "---",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=10))
def test_no_arrangement_of_lines_loses_or_adds_a_word(lines):
    for passage in passages("\n".join(lines)):
        assert letters(strings(whole(passage))) == letters(events.readable(passage, (0, len(passage.source.text))))
