import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from records.text.markdown_html import render
from records.text.markdown_plain import visible, words_in
from records.transfer.generated.markup import Evidence, convert


def shown(text, layout="jekyll"):
    return visible(
        convert(text, {"site.baseurl": "", "site.title": "Tides"}.get, layout=layout).markdown, blank=""
    ).strip()


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("{% highlight python linenos %}\nx = pin*2*3\n{% endhighlight %}", "```python\nx = pin*2*3\n```"),
        ("{% raw %}Write {{ ship }}.{% endraw %}", "Write {{ ship }}."),
        ("```\n{% raw %}\n{{ a }}\n{% endraw %}\n```", "```\n{{ a }}\n```"),
        ("A{% comment %} secret {% endcomment %}.", "A."),
        ("A{% if x %} secret {% if y %}b{% endif %} secret{% endif %}.", "A."),
        ("[A]({{ site.baseurl }}/a/) [B]({{ 'b' | relative_url }}) {{ site.title }}", "[A](/a/) [B](/b) Tides"),
        (
            '<div class="row">\n    <div>\n'
            '        {% include figure.liquid path="a.png" title="Bay" %}\n    </div>\n</div>\n'
            '<div class="caption">\n    At low water.\n</div>',
            "![Bay](a.png)\n\nAt low water.",
        ),
        ("Note.\n{: .notice}", "Note."),
        ("<h2>Abstract</h2>\nIt *ebbs*.", "## Abstract\n\nIt *ebbs*."),
        ('<iframe src="https://maps.example/a"></iframe>', "[https://maps.example/a](https://maps.example/a)"),
        (r"So \\(a_1\\) holds.", "So $a_1$ holds."),
    ],
)
def test_liquid_and_kramdown(text, markdown):
    assert shown(text) == markdown


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ('{{< highlight go "linenos=table" >}}\na*b*c\n{{< /highlight >}}', "```go\na*b*c\n```"),
        ('{{< figure src="a b.png" caption="The bay" >}}', "![](a%20b.png)\n\nThe bay"),
        ("{{% callout note %}}\nMind the **tide**.\n{{% /callout %}}", "Mind the **tide**."),
        ("{{< youtube abc >}}", "[https://www.youtube.com/watch?v=abc](https://www.youtube.com/watch?v=abc)"),
        ("`{{</* figure */>}}` and {{</* x */>}}", "`{{< figure >}}` and {{< x >}}"),
        ("```\n{% raw %}a{% endraw %}\n```", "```\n{% raw %}a{% endraw %}\n```"),
        ("A{{< comment >}}secret{{< /comment >}}.", "A."),
        ('import bay from "./bay.png";\n\n<Image src={bay} alt="Bay" />', "![Bay](./bay.png)"),
        ('<Callout title="Mind">\n    The tide.\n\n    It turns.\n</Callout>', "**Mind**\n\nThe tide.\n\nIt turns."),
        (":::note[Mind]\nThe tide.\n:::", "**Mind**\n\nThe tide."),
    ],
)
def test_shortcodes_and_components(text, markdown):
    assert shown(text, "content") == markdown


def test_what_cannot_be_converted_is_named():
    assert convert('{{< chart data="a" >}} {{ page.x }}', {}.get, layout="content").unconverted == [
        '{{< chart data="a" >}}',
        "{{ page.x }}",
    ]


PIECES = [
    "{% if a %}",
    "{% endif %}",
    "{% raw %}",
    "{% endraw %}",
    "{{< a >}}",
    "{{< /a >}}",
    "<div>",
    "</div>",
    "```",
    "\n",
    "\n\n",
]
PIECES += [
    "<Tab>",
    "</Tab>",
    "{{",
    "}}",
    "<!--",
    "-->",
    "$$",
    "\ue0000\ue001",
    "word ",
    "# ",
    "{% for p in site.posts %}",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["jekyll", "content", "own"]))
def test_any_markup_converts_and_leaves_no_mark_of_its_own(pieces, layout):
    text = "".join(pieces)
    converted = convert(text, {}.get, layout=layout).markdown
    assert converted.count("\ue000") <= text.count("\ue000") and "\ue002" not in converted
    assert isinstance(render(converted), str)


def as_mdx(text):
    return convert(text, {}.get, layout="content", evidence=Evidence(mdx=True))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('import {\n  Code,\n\nMore,\n} from "../x";\nimport "./a.css"\n\nShown', "Shown"),
        ('export const a = {\nb: "Code }",\n\nc: [`\nCode\n\nCode`]\n}\n\nShown', "Shown"),
        ("Ships\nexport fish and\nimport salt.", "Ships export fish and import salt."),
        ('<div onClick={() => { if (a > 1) { go("}") } }} {...code}>Shown</div>', "Shown"),
        ('A <a href={"/x/"}\n  onClick={() => code(`${a}`)}>link</a>.', "A link."),
        ("<Callout onClose={() => { a({b: {c: 1 > 0}}) }} title={code.title}>Shown</Callout>", "Shown"),
        ("""It's {a ? "Code}" : <b>it's</b>} {12} {"m"}, it's said.""", "It's 12 m, it's said."),
        ("<>\n<motion.p animate={{x: 1}}>Shown</motion.p>\n</>", "Shown"),
        ('<p style={{ display: "none" }}>Code</p><p hidden={a > 1}>Code</p><Note draft={true}>Code</Note>', ""),
        (r"`<a b={c}>` and \{d}", "<a b={c}> and {d}"),
    ],
)
def test_no_code_of_mdx_is_shown(text, words):
    assert " ".join(words_in(render(as_mdx(text).markdown)).split()) == words


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ('<CodePen url="https://pens.example/a" />', "https://pens.example/a"),
        ('<iframe\n  src="https://maps.example/a"\n  style={{ border: 0 }}\n/>', "https://maps.example/a"),
        ('<lite-youtube videoid="abc"></lite-youtube>', "https://www.youtube.com/watch?v=abc"),
        ('<object data="/cv.pdf">No viewer</object>', "/cv.pdf"),
    ],
)
def test_an_embed_with_an_address_leaves_a_link(text, address):
    assert render(as_mdx(f"{text}\n\nAfter.").markdown).count(f'href="{address}"') == 1


def test_an_embed_without_one_is_named_and_another_tag_keeps_its_address_hidden():
    tags = ['<script src="https://a.example/b.js">', '{{< todo url="https://a.example" >}}', '<iframe id="a">']
    text = f'{tags[0]}</script>\n\n{tags[1]}\n\n{tags[2]}</iframe>\n\n{{{{< spotify "https://b.example/c" >}}}}'
    converted = convert(text, {}.get, layout="content")
    assert converted.unconverted == tags
    assert words_in(render(converted.markdown)).strip() == "https://b.example/c"


SCRIPT = st.recursive(
    st.sampled_from(["Code", '"Code}"', "'>'", "`\n\nCode {`", "/* } */", "a > b", "\n\n"]),
    lambda inner: st.tuples(st.sampled_from(["{%s}", "(%s)", "[%s]"]), st.lists(inner, max_size=3)).map(
        lambda pair: pair[0] % " ".join(pair[1])
    ),
    max_leaves=8,
)
HOLDERS = ["export const a = { %s }", "<div onClick={ %s }></div>", "<Chart data={ %s } />", "{ a && %s }"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(HOLDERS), SCRIPT)
def test_any_script_ends_where_its_braces_do(holder, script):
    converted = as_mdx(f"Before.\n\n{holder % script}\n\nAfter.")
    assert words_in(render(converted.markdown)).split() == ["Before.", "After."]
