import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from records.text.markdown_html import outline, render
from records.text.markdown_plain import comment_out_tags
from tests.site_visitor import Page
from tests.work import is_linear, never_hanging


def test_headings_get_different_anchors_in_any_script_and_stay_below_the_title():
    html = render("# Results\n\n## Detail\n\n# Results\n\n# نتیجهٔ کار\n\n# हिन्दी *पाठ*\n\n# ?!")
    assert outline(html) == [
        ("results", "Results"),
        ("results--2", "Results"),
        ("نتیجهٔ-کار", "نتیجهٔ کار"),
        ("हिन्दी-पाठ", "हिन्दी पाठ"),
        ("section", "?!"),
    ]
    assert Page(html).one("h3")["id"] == "detail"
    assert not Page(html).all("h1")


def test_code_is_highlighted_and_stays_text():
    page = Page(render('```python {linenos=true}\ndef f(): "<b>{{ x }}"\n```\n\n```nosuchlanguage\n<i>\n```'))
    assert page.one("span", class_="k").text == "def"
    assert [code.text for code in page.all("code")] == ['def f(): "<b>{{ x }}"\n', "<i>\n"]


def test_tables_align_by_class_and_footnotes_link_both_ways():
    page = Page(render("| a | b |\n| - | -: |\n| 1 | 2 |\n\nClaim[^why].\n\n[^why]: Because."))
    assert page.one("td", class_="align-right").text == "2"
    assert page.one("a", href="#fn1")["id"] == "fnref1"
    assert "Because." in page.one("li", id="fn1").text


def test_comments_and_imported_tags_never_show():
    assert render(comment_out_tags("{% include x.html %}Kept <!-- secret --> {{< figure --> >}}")).split() == [
        "<p>Kept</p>"
    ]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("See https://example.com/a_b?c=1&d=2.", ["https://example.com/a_b?c=1&d=2"]),
        ("(https://example.com/Go_(game))", ["https://example.com/Go_(game)"]),
        ("见https://example.com/a。然后 https://example.com/b的", ["https://example.com/a", "https://example.com/b"]),
        ("در https://example.com/نان، آمده", ["https://example.com/نان"]),
        ("[https://example.com/a](/b) `https://example.com/c`", ["/b"]),
        ("![chart](https://example.com/c.png)", ["https://example.com/c.png"]),
        ("[![badge](https://example.com/c.png)](/home)", ["/home"]),
    ],
)
def test_addresses_and_pictures_kept_elsewhere_become_links(text, links):
    page = Page(render(text))
    assert [link["href"] for link in page.all("a")] == links
    assert not page.all("img")


PIECES = [
    *("<script>", "</script>", "<img src=x onerror=a>", "<a href='javascript:a'>", "<p style='a' class='chat'>"),
    *("<h2 id='page_main'>", "<form>", "<iframe>", "<svg onload=a>", "[a](javascript:a)", "[^1]", "[^1]: ", "```", "`"),
    *(
        "\n",
        "\n\n",
        "# ",
        "|",
        "|-|",
        "> ",
        "- ",
        "*",
        '"',
        "<",
        ">",
        "{%",
        "%}",
        "<!--",
        "https://a.b",
        "![",
        "](",
        ")",
    ),
]


@seed(7)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join))
def test_no_text_yields_script_style_or_the_pages_own_names(text):
    for element in Page(render(text)).elements:
        assert element.tag not in {"script", "style", "form", "iframe", "svg"}
        assert not [name for name in element.attributes if name.startswith("on") or name == "style"]
        assert not (element["href"] or "").lower().startswith("javascript:")
        assert element["class"] != "chat"
        assert "_" not in (element["id"] or "")


@pytest.mark.parametrize("piece", ["https://", "https://a....", "# a\n", '<h2 id="a">', "![a](//b)"])
def test_repetitive_text_renders_in_linear_time(piece):
    def work(count):
        return outline(render(piece * count))

    assert is_linear(work, 100)
    with never_hanging():
        work(10_000)
