import pytest

from assistant.notice_links import runs, with_links


@pytest.mark.parametrize(
    ("wording", "text", "linked"),
    [
        ("See https://cal.example/ada?a=1&b=2.", None, [("https://cal.example/ada?a=1&b=2",) * 2]),
        ("请看https://cal.example/ada了解", None, [("https://cal.example/ada",) * 2]),
        ("𠮷 Mail ada@example.com.", None, [("ada@example.com", "mailto:ada@example.com")]),
        (
            "[Rates](/en/services/) or [mail](mailto:ada@example.com)!",
            "Rates (/en/services/) or mail (ada@example.com)!",
            [("Rates", "/en/services/"), ("mail", "mailto:ada@example.com")],
        ),
        ("[a](javascript:alert(1)) [b](data:text/html,x) [c](//else.example) <b>*d*</b>", None, []),
    ],
)
def test_only_safe_addresses_become_links_and_the_text_spells_them_out(wording, text, linked):
    said, links = with_links(wording)
    assert said == (text or wording)
    assert [run for run in runs(said, links) if run[1]] == linked
    assert text or "".join(words for words, _ in runs(said, links)) == wording
