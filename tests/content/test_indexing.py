import random

import pytest

from content.chunking import CHUNK_TOKENS, LONGEST_SENTENCE, chunk_markdown, estimated_tokens
from content.models import Chunk
from content.vectors.pending import embed_pending, pending_count
from records.text.markdown_plain import comment_out_tags, plain, template_tags

BODY = """Opening words. They run
over two lines.

## The *team*

- A team of 9 built it.
- It took a year.

| Stage | Days |
| --- | --- |
| Audit | 12 |

```python
print("{{ kept }}")
```
"""


def sentences(markdown, lang="en"):
    return [(piece.section, piece.text[a:b]) for piece in chunk_markdown(markdown, lang) for a, b in piece.sentences]


def test_chunks_hold_whole_sentences_under_their_heading():
    assert sentences(BODY) == [
        ("", "Opening words."),
        ("", "They run\nover two lines."),
        ("The team", "A team of 9 built it."),
        ("The team", "It took a year."),
        ("The team", "| Stage | Days |"),
        ("The team", "| Audit | 12 |"),
        ("The team", 'print("{{ kept }}")'),
    ]


@pytest.mark.parametrize(
    "hidden",
    [
        "<!-- Heron -->",
        comment_out_tags("{% include Heron.html %}"),
        comment_out_tags("{{< figure Heron >}}"),
        "<script>Heron()</script>",
        "<!--\n\nHeron\n\n-->",
    ],
)
def test_what_a_page_does_not_show_is_not_indexed(hidden):
    found = sentences(f"Before it.\n\n{hidden}\n\n{hidden} After it.")
    assert [text for _, text in found] == ["Before it.", "After it."]


def test_template_tags_are_named_except_in_code():
    assert template_tags("{% cite x %} and `{% raw %}`\n\n```\n{{ y }}\n```") == ["{% cite x %}"]


def test_plain_text_keeps_words_and_drops_markup():
    assert plain("- **Bold** [link](https://example.com) `a<b` &amp; 3 < 4") == "Bold link a<b & 3 < 4"


@pytest.mark.parametrize("seed", range(30))
def test_offsets_fit_the_original_and_no_word_is_lost(seed):
    rng = random.Random(seed)
    parts = ["word", "کلمه", "数据。", "End.", "😀", "\n", "\n\n", "\r\n", "\n- word", "\n> ", "3.5", "x" * 1200]
    markdown = "Start " + " ".join(rng.choices(parts, [30, 9, 9, 9, 2, 3, 3, 1, 2, 1, 2, 0.1], k=400))
    pieces = chunk_markdown(markdown, rng.choice(["en", "fa", "zh"]))
    for piece in pieces:
        assert markdown[piece.start : piece.start + len(piece.text)] == piece.text
        assert estimated_tokens(piece.text) <= CHUNK_TOKENS or len(piece.sentences) == 1
        assert all(end - start <= LONGEST_SENTENCE for start, end in piece.sentences)
    assert sum(piece.text.count("word") for piece in pieces) == markdown.count("word")


def test_editing_one_paragraph_embeds_only_that_paragraph(write):
    paragraphs = [
        f"Paragraph {n} tells its own story. " + "It goes on about river sensors at length. " * 6 for n in range(5)
    ]
    text = write(title="Rivers", body="\n\n".join(paragraphs), embed=True)
    text.body = text.body.replace("Paragraph 2 tells", "Paragraph 2 now tells")
    text.save()
    assert pending_count() == 1
    assert embed_pending() == 1
    assert all(text.body[c.start : c.start + len(c.text)] == c.text for c in Chunk.objects.filter(part="body"))


def test_a_changed_date_reaches_every_languages_card(write):
    job = write("work", title="Analyst", organisation="Acme", record={"start": "2018"})
    write(lang="de", record=job.record, title="Analystin", organisation="Acme")
    job.record.end = "2020-05"
    job.record.save()
    assert sorted(Chunk.objects.values_list("text", flat=True)) == [
        "Analyst | Acme | 2018 – 2020-05",
        "Analystin | Acme | 2018 – 2020-05",
    ]


def test_text_that_is_not_public_waits_for_no_embedder(write):
    write(title="Draft", draft=True)
    write(title="Later", record={"date": "2999"})
    write(title="Excluded", record={"excluded": True})
    assert pending_count() == 0
