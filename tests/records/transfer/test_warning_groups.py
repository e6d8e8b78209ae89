import random

import pytest
from django.core.management import call_command
from django.utils.translation import gettext, override

from records.transfer.report import Remark, quoted
from records.transfer.warning_groups import grouped
from tests.records.transfer.sites import page

# Each message, with values such as the readers put into it.
MESSAGES = {
    "The link %s leads nowhere.": [quoted(value) for value in ("/a/", "see “this”page", "潮汐", "x" * 99)],
    "The image %s is not in the folder.": [quoted("a.png"), quoted("my picture")],
    "%s is not a PDF.": [quoted("a"), quoted("b: c. d")],
    "%s is not a web address.": [quoted("a"), quoted("b")],
    "Template tags are neither shown nor indexed: %s": ["“{{ a }}”", "“{% b %}”, “{{ c }}”, …"],
    "Left out: the generator reads %s instead.": ["hugo.toml", "_config.yml", "config/_default/hugo.yaml"],
    "It is a draft, because the original does not publish it: %s.": ["draft: true", "exclude", "future"],
    "Left out: it has no front matter.": [(), ()],
    "Left out: it is not in a folder of content.": [(), ()],
    "Left out: only Markdown and HTML are read.": [()],
}


@pytest.mark.parametrize("lang", ["en", "ar", "de", "es", "fa", "fr", "hi", "pt-br", "ru", "zh-hans"])
def test_each_message_is_one_kind_whatever_its_values(lang):
    with override(lang):
        said = [Remark(text, "", gettext(text) % value) for text, values in MESSAGES.items() for value in values]
    random.Random(1).shuffle(said)
    found = sorted([remark.file for remark in group.remarks] for group in grouped(said))
    assert found == sorted([text] * len(values) for text, values in MESSAGES.items())


def test_no_warning_is_lost_or_repeated():
    chance = random.Random(2)
    said = [Remark(str(at), "", "".join(chance.choices("a1 “”:.…/，。", k=chance.randrange(30)))) for at in range(500)]
    groups = grouped(said)
    assert sorted((remark for group in groups for remark in group.remarks), key=lambda one: int(one.file)) == said
    assert all(len(group.examples) == min(len(group.remarks) - 1, 3) for group in groups)


def test_the_command_prints_a_line_for_each_kind_and_all_on_request(db, folder, capsys):
    site = folder({f"articles/{name}.md": page(body=f"![A chart]({name}.png)") for name in "abcde"})
    call_command("import_site", site, "--dry-run")
    assert capsys.readouterr().err.splitlines() == [
        "Warning: articles/a.md: The image “a.png” is not in the folder. (5 like this. "
        "Also articles/b.md: “b.png”; articles/c.md: “c.png”; articles/d.md: “d.png”; …)",
        "To see all 5 warnings, add -v 2.",
    ]
    call_command("import_site", site, "--dry-run", "-v", "2")
    assert capsys.readouterr().err.count("is not in the folder") == 5
