"""What only the other pages can reveal: a list of them, and text that stands on them all."""

from collections import Counter
from collections.abc import Mapping

import regex
from bs4 import Tag

from records.presentation.addresses import old_address
from records.text.words import normalise
from records.transfer.built.html_page import HEADINGS, SENTENCE, HtmlPage, page_key, prose_in, word_count, words_of

EVERYWHERE = 0.8  # of a language's pages
LONGEST_ASIDE = 40  # characters beside a title in a list, such as its date
_BLOCKS = [*HEADINGS, "p", "li", "div", "dt", "dd", "td", "blockquote", "figcaption", "address", "header", "section"]
_ENTRY = regex.compile(r"card|item|entry|preview|summary|teaser|post$", regex.I)


def repeated_prose(pages: list[HtmlPage]) -> set[str]:
    counts = Counter(text for page in pages for text in set(prose_in(page.soup.body or page.soup)))
    return {text for text, count in counts.items() if count > 1}


def _entry_around(link: Tag, main: Tag) -> Tag | None:
    """The item of a list that the link names. None for a link in a sentence."""
    block = link if link.find(HEADINGS) and link.find("p") else link.find_parent(_BLOCKS)
    named = link.find_parent(HEADINGS) or link.find(HEADINGS) or not words_of(link)
    if not named and (not block or len(words_of(block)) - len(words_of(link)) > LONGEST_ASIDE or block.name == "p"):
        return None
    for parent in link.parents:
        if parent is main or (parent.name == "article" and parent.find("h1") and not link.find_parent("h1")):
            break
        if parent.name in ("article", "li", "tr") or (
            named
            and parent.name == "div"
            and any(_ENTRY.search(name or "") for name in parent.get_attribute_list("class"))
        ):
            outer = parent.find_parent("article")
            return outer if outer and outer is not main and not outer.find("h1") else parent
    return block if named and block is not main else link


def _says_more(entry: Tag, target: str | None) -> bool:
    """An excerpt may be cut short, so only its first words are looked for."""
    openings = (" ".join(text.split()[: SENTENCE // 2]) for text in prose_in(entry))
    return target is not None and any(opening not in target for opening in openings)


def remove_teasers(page: HtmlPage, main: Tag, titles: Mapping[str, str], undated: Mapping[str, str]) -> int:
    """Take out each mention of another page that is an entry of a list, unless it tells what that page does not.

    `titles` has every page's, and `undated` the words of each page that is no post. Both are by address.
    """
    entries = []
    for link in main.select("a[href]"):
        address = page.resolved(link["href"])
        key = page_key(address) if page_key(address) in titles else old_address(address)
        title = titles.get(key) if key != page_key(page.address) else None
        named = normalise(f"{words_of(link)} {link.get('aria-label', '')}")
        if title and normalise(title) in named and (entry := _entry_around(link, main)):
            entries += [] if _says_more(entry, undated.get(key)) else [entry]
    for entry in entries:
        entry.extract()
    return len(entries)


def _leaves(main: Tag) -> list[Tag]:
    return [
        block
        for block in main.find_all(_BLOCKS)
        if block.name != "td" and not block.find(_BLOCKS) and not block.find_parent("pre")
    ]


def remove_repeats(mains: list[Tag]) -> None:
    """Of the content pages of the whole site, or of one language."""
    leaves = [[(block, words_of(block)) for block in _leaves(main)] for main in mains]
    pages = Counter(words for found in leaves for words in {words for _block, words in found})
    for found in leaves:
        for block, words in found:
            # On a site of two or three pages, a heading that they share is no sign of a template.
            if pages[words] >= max(EVERYWHERE * len(mains), 4 if block.name in HEADINGS[1:] else 2) and words:
                block.extract()


def _heads_nothing(heading: Tag) -> bool:
    after = next((one for one in heading.next_siblings if one.get_text().strip() or isinstance(one, Tag)), None)
    is_sentence = word_count(heading) > 3 and words_of(heading).endswith((".", "。", "।", "…"))
    return is_sentence or (isinstance(after, Tag) and after.name in HEADINGS and after.name <= heading.name)


def demote_false_headings(page: HtmlPage) -> None:
    """A heading may be chosen for its size alone. As a paragraph it is not lost for having no text under it."""
    for heading in [one for one in page.soup.find_all(HEADINGS[1:]) if _heads_nothing(one) and not one.find("a")]:
        heading.name = "p"


def remove_empty_headings(main: Tag) -> None:
    """Such as "Recent posts", once they are gone."""
    level, filled = 0, False
    for node in reversed(list(main.descendants)):
        if isinstance(node, Tag) and node.name in HEADINGS:
            if filled or level > int(node.name[1]):
                level, filled = int(node.name[1]), False
            else:
                node.extract()
        elif isinstance(node, str) and node.strip() and not node.find_parent(HEADINGS):
            filled = True
