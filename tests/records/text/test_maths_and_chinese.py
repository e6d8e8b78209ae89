import pytest

from content.chunking import chunk_markdown
from records.text.markdown_html import render, render_short
from records.text.markdown_plain import plain


def test_a_formula_is_typeset_and_keeps_its_signs_in_the_index():
    text = "The burn is $\\hat{f}_{t} = a*v*d$ a leg.\n\n$$\nv < 14\n$$"
    html = render(text)
    assert html.count("<math") == 2 and 'display="block"' in html and "<em>" not in html and "<mo>&lt;</mo>" in html
    indexed = " ".join(plain(piece.text) for piece in chunk_markdown(text, "en"))
    assert "a*v*d" in indexed and "v < 14" in indexed


@pytest.mark.parametrize(
    "text",
    [
        "From $700 to $950 a tonne.",
        "$5-$10",
        "It is 5$ or 6$.",
        "$5 or 6 US$.",
        "Set $HOME/$USER.",
        "从$700涨到US$。",
        "Inns: $$$ and $$$",
    ],
)
def test_prices_stay_text(text):
    assert (render(text), plain(text)) == (f"<p>{text}</p>\n", text)


def test_a_faulty_formula_is_shown_as_written_and_none_carries_markup():
    assert "<code>\\frac{</code>" in render("$\\frac{$")
    html = render(r"$\href{javascript:x}{y} \text{<img src=x onerror=y>} \style{color:red}{z}$")
    assert "href=" not in html and "<img" not in html and "style=" not in html


def test_chinese_wraps_inside_a_word_and_bold_ends_before_one():
    text = "水位传\n感器。**注意：**涨潮"
    assert render(text) == "<p>水位传感器。<strong>注意：</strong>涨潮</p>\n"
    assert (plain(text), plain("low\nwater")) == ("水位传感器。注意：涨潮", "low water")


def test_a_summary_has_markdown_and_no_html():
    assert render_short("**A** <b>\nB") == "<p><strong>A</strong> &lt;b&gt;<br>\nB</p>\n"
