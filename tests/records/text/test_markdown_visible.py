import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from content.chunking import chunk_markdown
from records.text.markdown_html import render, render_short
from records.text.markdown_plain import plain
from records.text.markdown_visible import as_comment, comment_out, visible

HIDDEN = [
    "{::comment}\nSecret\n\nSecret\n{:/comment}",
    "A {::comment}Secret{:/} b.",
    "<!--{::comment}-->Secret<!--{:/comment}-->",
    '<div style="display:none">Secret</div>',
    "<DIV STYLE='color: red; DISPLAY : none !important'>\n\n## Secret\n\n<div>Secret</div>\n\n    Secret\n\n</DIV>",
    "<p hidden>Secret</p>",
    'A <span class="note d-none">Secret</span> b.',
    '<div style="position:absolute; left:-9999px">Secret</div>',
    '<span style="font-size:0">Secret</span>',
    "<style>.x { display: none }</style>\n\n<p class=x>Secret</p>",
    "<noscript>Secret</noscript>",
    "<dialog>Secret</dialog>",
    '<video controls><source src="a.mp4">Secret</video>',
    "Secret\n{: .hidden}",
    '{: style="display:none"}\nSecret',
    "[//]: # (Secret)",
    '[note]: <> "Secret"',
    "[^unused]: Secret",
    "See [the client][Secret].\n\n[Secret]: /a/",
    "| a | b |\n| - | - |\n| 1 | 2 | Secret |",
    '```sh title="Secret"\nls\n```',
    "A \\` <i hidden>Secret</i> \\` b.",
    "<div>\n` <p hidden>Secret</p> `\n</div>",
    "A <!-- Secret\n\n```\nSecret --> b.\n\n<p hidden>Secret</p>",
    "Text.\n\n    <!-- Secret -->",
]


def indexed(markdown):
    return " ".join(f"{piece.section} {piece.text}" for piece in chunk_markdown(markdown, "en"))


@pytest.mark.parametrize("hidden", HIDDEN)
def test_what_a_reader_cannot_see_is_neither_shown_nor_indexed(hidden):
    text = f"Before.\n\n{hidden}\n\nAfter."
    assert len(visible(text)) == len(text)
    for words in (render(text), indexed(text)):
        assert "Secret" not in words and "Before" in words and "After" in words


def test_an_element_that_is_never_closed_hides_the_rest():
    assert render("A.\n\n<div hidden>\n\nSecret") == "<p>A.</p>\n"


@pytest.mark.parametrize(
    "shown",
    [
        "`<p hidden>Shown</p>`",
        "```html\n<p hidden>Shown</p>\n```",
        "> ```\n> <!-- Shown -->\n> ```",
        "    <script>Shown</script>",
        "A List<Template> is Shown.",
        "The <title> tag. Shown.",
        '<p class="hidden md:block">Shown</p>',
        '<p style="opacity: 0.5; font-size: 0.8em">Shown</p>',
        "<details><summary>More</summary>Shown</details>",
        "As follows[^a]:\n\n[^a]: Shown",
        '<img hidden src="a.png"> Shown',
        "<style>.x { display: none } @media (min-width: 9em) { .x { display: block } }</style>\n\n<p class=x>Shown</p>",
    ],
)
def test_what_a_reader_sees_stays(shown):
    assert "Shown" in render(shown)


def test_a_link_keeps_its_definition():
    assert render("See [the `ls`\ncommand].\n\n[The `ls` command]: /ls/").count('href="/ls/"') == 1


def test_a_short_text_hides_whole_comments_and_keeps_other_tags_as_text():
    assert render_short("Cut <script> tags <!-- Secret --><i hidden>Secret</i>") == "<p>Cut &lt;script&gt; tags</p>\n"


@pytest.mark.parametrize("text", ["> Secret", "-> Secret", "a --> Secret", "a --!> Secret", "Secret --"])
def test_no_text_ends_its_own_comment(text):
    assert render(f"{as_comment(text)}\n\nAfter.") == "<p>After.</p>\n"


def test_a_stretch_that_holds_part_of_a_comment_can_be_commented_out():
    text = "Secret <!-- a\n\nSecret --> Shown"
    assert render(comment_out(text, [(0, 14)])) == "<p>Shown</p>\n"


PIECES = ["\n", "\n\n", "`", "\n```\n", "<!--", "-->", "<p hidden>", "</p>", "<div>", "</div>", "{::comment}", "{:/}"]
PIECES += ["\n\n[a]: # (Secret)\n\n", "\n> ", "\n- ", "\n    ", "\n# ", "*", " Word "]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_the_index_holds_no_word_that_the_page_lacks(pieces):
    text = "".join(piece.replace("Word", f"Word{n}x").replace("Secret", f"Word{n}x") for n, piece in enumerate(pieces))
    found = set(re.findall(r"Word\d+x", indexed(text)))
    assert found <= set(re.findall(r"Word\d+x", plain(render(text), tags=False)))
