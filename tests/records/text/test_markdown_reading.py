import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from content.chunking import chunk_card, chunk_markdown
from records.text.html_layout import parsed_html
from records.text.markdown_html import outline, render
from records.text.markdown_plain import plain
from records.text.numbers import figures
from records.text.tokens import Tokens
from records.text.words import words
from records.transfer.read.html_markdown import markdown_of


def said(markdown):
    pieces = chunk_markdown(markdown, "en")
    return [plain(piece.text[start:end]) for piece in pieces for start, end in piece.sentences]


def imported(html):
    return markdown_of(parsed_html(html))


LINES = [
    ("A crew of <del>14</del> 6.", "A crew of 6."),
    ("A crew of <s>14</s><ins>6</ins>.", "A crew of 6."),
    ("A crew of <strike><b>14</b> or 15</strike> 6.", "A crew of 6."),
    ('A crew of <span style="text-decoration: line-through">14</span> 6.', "A crew of 6."),
    ("共<del>（十四）</del>六人。", "共六人。"),
    ("10<sup>6</sup> g of CO<sub>2</sub> at 10<sup>−3</sup> m<sup>2</sup>", "10⁶ g of CO₂ at 10⁻³ m²"),
    ("The 21<sup>st</sup> took 2<sup>n</sup> at V<sub>max</sub>", "The 21st took 2^n at V_max"),
    ('Of 48<sup><a href="#n">1</a></sup>, 7<a href="#m"><sup>2</sup></a> or 9<sup>[3]</sup>', "Of 48, 7 or 9"),
    ("Tromsø<br>Norway", "Tromsø Norway"),
    ("<ruby>水<rp>(</rp><rt>shuǐ</rt><rp>)</rp></ruby>位", "水位"),
    ('The <abbr title="Fjord Council">FC</abbr>s', "The FCs"),
    ("<span>Fortran</span><span>C</span><span>R</span><span>git</span>", "Fortran · C · R · git"),
    ('<span class="chip">Deep learning</span> <span class="chip">Go</span>', "Deep learning · Go"),
    ("<b>Nordvik Water</b><time>2016</time>", "Nordvik Water · 2016"),
    ('Hydrologist<span class="float-right">2016</span>', "Hydrologist 2016"),
    ("<b>Role:</b>Hydrologist", "Role: Hydrologist"),
    ('<span class="float-left">T</span>he <b>un</b>likely <span>ri</span><span>ver</span>', "The unlikely river"),
    ('<span class="block">J</span><span class="block">o</span>', "Jo"),
    ("<span>12</span><span>.5</span><span>%</span>", "12.5%"),
    ('Watch <iframe src="https://video.example/a" title="the talk"></iframe>', "Watch the talk"),
]


@pytest.mark.parametrize(("html", "expected"), LINES)
def test_the_page_the_index_and_an_import_read_a_line_alike(html, expected):
    block = f"<div>{html}</div>"
    assert said(html) == said(block) == said(imported(block)) == [expected]
    assert plain(html) == plain(render(html)) == expected


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("In ~~Bergen~~ Tromsø, with **~~14~~ 6**.\n\n~~She chairs it.~~", ["In Tromsø, with 6."]),
        ("To do:\n- ~~Mend it~~\n- Sail", ["To do:", "Sail"]),
        ("<del>\n\nOld.\n\n- Older\n\n</del>\n\nNew.", ["New."]),
        ("`~~a~~` and `<s>b</s>` stay.", ["~~a~~ and <s>b</s> stay."]),
        ("She saw 48[^1] trout^[Brown].\n\n[^1]: Twice", ["She saw 48 trout (Brown).", "Twice"]),
        ("<dl><dt>Logger<dd>Heron<dt>Boats<dd>Puffin<dd>Tern</dl>", ["Logger: Heron", "Boats: Puffin · Tern"]),
        ("<details><summary>Kit</summary>A meter</details>", ["Kit", "A meter"]),
        ("<ul><li>Heron<li>Puffin</ul><header>Tern</header><footer>Auk</footer>", ["Heron", "Puffin", "Tern", "Auk"]),
        ("So <b>$a*b*c$</b> in List<String>.", ["So a*b*c in List<String>."]),
        ("The <video> element plays.", ["The element plays."]),
        ("<b>" * 2000 + "Deep", ["Deep"]),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_a_text_says(markdown, expected):
    assert said(markdown) == expected


def test_struck_words_stay_on_the_page_and_leave_headings_and_cards():
    text = '## Crew of ~~14~~ 6\n\nIt was <span class="line-through">large</span> small.'
    assert "<s>14</s>" in render(text) and "<del>large</del>" in render(text)
    assert outline(render(text))[0][1].split() == ["Crew", "of", "6"]
    assert chunk_markdown(text, "en")[0].section == "Crew of 6"
    assert chunk_card("Lead\nLed ~~14~~ 6 people.", "en")[0].text.split() == ["Lead", "Led", "6", "people."]


@pytest.mark.parametrize(
    ("embed", "address"),
    [
        ('<video controls><source src="/media/a.mp4">No player</video>', "/media/a.mp4"),
        ('<object data="/media/cv.pdf">\n<p>No player</p>\n</object>', "/media/cv.pdf"),
        ('<iframe src="about:blank" data-src="https://maps.example/a"></iframe>', "https://maps.example/a"),
    ],
)
def test_an_embed_leaves_a_link(embed, address):
    for page in (render(embed), render(imported(embed))):
        assert f'<a href="{address}">{address}</a>' in page and "player" not in page


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            "<tr><th>River<th>Station<th>Sensors<tr><td rowspan=2>Vesla<td>Korsmo<td>4<tr><td>Holmen<td>7",
            ["| River | Station | Sensors |", "| Vesla | Korsmo | 4 |", "| Vesla | Holmen | 7 |"],
        ),
        (
            "<tr><th rowspan=2>Site<th colspan=2>Depth<tr><th>least<th>most"
            "<tr><td>Ash<td colspan=2>3<tr><td colspan=2>All<td>9",
            ["| Site | Depth least | Depth most |", "| Ash | 3 | 3 |", "| All | | 9 |"],
        ),
        (
            "<thead><tr><td>A<td>B</thead>\n\n<tbody><tr><td rowspan=0>1<td>2<br>3<tr><td>4</tbody><tr><td>5<td>6",
            ["| A | B |", "| 1 | 2 · 3 |", "| 1 | 4 |", "| 5 | 6 |"],
        ),
        ("<tr><td>2016<td>Nordvik<tr><td>2018<td>Brenna", ["| 2016 | Nordvik |", "| 2018 | Brenna |"]),
        ("<tr><td><h2>Work</h2><p>She gauges.<td>She sails.", ["She gauges.", "She sails."]),
    ],
)
def test_a_merged_cell_stands_in_each_row_and_column_that_it_covers(rows, expected):
    table = f"<table>{rows}</table>"
    assert said(table) == said(imported(table)) == expected


def test_a_long_table_keeps_its_header_and_one_that_names_no_column_is_given_none():
    rows = "".join(f"<tr><td>Station {n}</td><td>{n}</td></tr>" for n in range(90))
    assert chunk_markdown(f"<table><tr><th>Name<th>Depth{rows}</table>", "en")[-1].header == "| Name | Depth |"
    assert "Station" not in chunk_markdown(f"<table>{rows}</table>", "en")[-1].header


def test_merged_cells_cannot_multiply_a_text():
    table = f"<table><tr><td rowspan=999 colspan=99>{'word ' * 50}" + "<tr><td>a" * 300
    assert imported(table).count("word") == 50


def test_a_raised_figure_is_no_digit_of_the_number_before_it():
    assert figures("10⁶ grains, 10⁻³ litres, 48¹ fish", "en") == {10**6, Decimal("0.001"), 48}
    assert words("10⁶ Brandvold¹ CO₂ m²") == ["10", "6", "brandvold", "1", "co2", "m2"]
    assert Tokens("CO₂ in 4 km²", "en").folded == Tokens("CO2 in 4 km2", "en").folded


PIECES = [
    "\n",
    "\n\n",
    "\n- ",
    "\n> ",
    "\n# ",
    "~~",
    "**",
    "`",
    "\n```\n",
    "<del>",
    "</del>",
    "<div>",
    "</div>",
    "<br>",
]
PIECES += ["<table>", "<tr>", "<td rowspan=2>", "</table>", "<span>", "</span>", "<!--", "-->", "[^1]", "\n\n[^1]: "]
PIECES += [" Word ", " Word. ", "Word"] * 3


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=16))
def test_the_index_holds_only_words_that_stand_unstruck_on_the_page(pieces):
    text = "".join(piece.replace("Word", f"Word{n}x") for n, piece in enumerate(pieces))
    page = parsed_html(render(text))
    for struck in page.find_all(["s", "del"]):
        struck.extract()
    indexed = " ".join(f"{piece.section} {piece.text}" for piece in chunk_markdown(text, "en"))
    assert set(re.findall(r"Word\d+x", indexed)) <= set(re.findall(r"Word\d+x", page.get_text()))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*(html for html, _ in LINES), "[A][b]<br>", "Plain one. Plain two."]), max_size=8))
def test_a_plain_sentence_keeps_its_offset_whatever_stands_before_it(paragraphs):
    text = "\n\n".join([*paragraphs, "[b]: /a-long-address/"])
    spans = [
        (piece.start + start, piece.text[start:end])
        for piece in chunk_markdown(text, "en")
        for start, end in piece.sentences
        if piece.text.startswith("Plain", start)
    ]
    assert spans == [(found.start(), found[0]) for found in re.finditer(r"Plain \w+\.", text)]
