"""Whether the words of a Markdown text stand in built HTML. Only letters and digits are compared."""

import html
import posixpath
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

import regex
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from records.text.markdown_plain import markdown_parser
from records.text.markdown_visible import comment_out, line_starts, visible
from records.transfer.built.html_page import HtmlPage

_parser = markdown_parser().use(footnote_plugin, move_to_end=False)
_GAP = "\ufdd1"  # in place of what is hidden or unconverted, where the built page may have words
_BLOCKS = ("paragraph_open", "heading_open", "table_open", "fence", "code_block", "html_block")
# A generator may put anything in place of these: an address, an emoji's name, a mark for a note or an alert.
_REWRITTEN = regex.compile(
    r"(?:https?://|content-file:)\S++|:[\w+-]++:|\[[!^][^\]]*+\]|\((?:c|r|tm)\)|\]\[[^\]]*+\]", regex.I
)


def letters(text: str) -> str:
    return regex.sub(r"[^\p{L}\p{N}\p{M}]|\p{Variation_Selector}", "", unicodedata.normalize("NFKC", text).casefold())


@dataclass(frozen=True)
class Block:
    lines: tuple[int, int]
    runs: list[str]  # stretches of its words, inside which a generator adds nothing
    files: list[str]  # the names of its pictures and embeds


def _file_name(address: str) -> str:
    name = posixpath.splitext(unquote(regex.split(r"[#?](?!v=)", address)[0]).rstrip("/"))[0]
    return letters(regex.split(r"[/=]", name)[-1])


def _blocks(markdown: str) -> Iterator[Block]:
    block = Block((0, 0), [], [])
    for token in _parser.parse(visible(markdown, blank=_GAP)):
        if token.type in _BLOCKS and token.map:
            yield block
            block = Block((token.map[0], token.map[1]), [], [])
        parts: list[Token] = token.children or [token]
        for part in parts:
            words = part.content if part.type in ("text", "code_inline", "fence", "code_block") else ""
            if part.type in ("html_block", "html_inline"):
                words = html.unescape(regex.sub(r"<[^<>]*+>", "\n", part.content))
                block.files.extend(map(_file_name, regex.findall(r"""\bsrc=["']([^"']++)""", part.content)))
            block.files.extend([_file_name(str(part.attrs["src"]))] if part.type == "image" else [])
            block.files.extend(map(_file_name, regex.findall(r"^https?://\S++$", words)))
            block.runs.extend(filter(None, map(letters, _REWRITTEN.sub("\n", words).replace(_GAP, "\n").splitlines())))
    yield block


def runs_of(markdown: str) -> list[str]:
    return [run for block in _blocks(markdown) for run in block.runs]


@dataclass(frozen=True)
class Shown:
    """What one page shows, or several."""

    words: str
    addresses: str

    @classmethod
    def on(cls, page: HtmlPage) -> "Shown":
        body = page.soup.body or page.soup
        tags = body.select("[src], [href], [srcset], [data-src], [data-id], [videoid], [alt], [title]")
        addresses = " ".join(str(value) for tag in tags for value in tag.attrs.values())
        return cls(letters(body.get_text()), letters(unquote(addresses)))

    def _holds(self, block: Block) -> bool:
        words = all(run in self.words or run in self.addresses for run in block.runs)
        return words and (bool(block.runs) or all(name in self.addresses or name in self.words for name in block.files))

    def shows(self, markdown: str) -> bool:
        return all(map(self._holds, _blocks(markdown)))

    def share_of(self, runs: list[str]) -> float:
        return sum(len(run) for run in runs if run in self.words) / max(1, sum(map(len, runs)))

    def without_the_rest(self, markdown: str) -> tuple[str, list[str]]:
        """With each block that is not shown made a comment, and those blocks."""
        starts = line_starts(markdown)
        missing = (block.lines for block in _blocks(markdown) if not self._holds(block))
        spans = [(starts[first], starts[min(last, len(starts) - 1)]) for first, last in missing]
        return comment_out(markdown, spans), [markdown[start:end] for start, end in spans]
