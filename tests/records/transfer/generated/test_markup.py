import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from records.text.markdown_html import render
from records.text.markdown_plain import visible
from records.transfer.generated.markup import convert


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
