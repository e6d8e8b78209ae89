"""A generator's markup as plain Markdown. What we do not understand stays as a comment, which nobody is shown."""

import textwrap
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import regex
from rich.emoji import Emoji

from records.text.html_layout import EMBEDS, parsed_html
from records.text.markdown_plain import CODE, comment_out_tags, template_tags
from records.text.markdown_visible import as_comment, html_blocks
from records.text.markdown_writer import fenced
from records.text.unseen import unseen_spans
from records.transfer.generated import mdx_code, tag_pairs
from records.transfer.generated.tag_pairs import BRANCHES, DIRECTIVE, LIQUID, NEVER_PROSE, SECONDS, Tag
from records.transfer.generated.tags import CODE_BLOCKS, CONVERTERS, WRAPPERS, Call, embed_link, is_embed, parse_call
from records.transfer.read.html_markdown import markdown_of
from records.transfer.read.switches import read_switches

LONGEST_LIST_CAPTION = 200  # characters that only introduce a list which the generator made
_FLAGS = regex.S | regex.M
_KEPT = regex.compile("\ue000(\\d++)\ue001")
_GAP = "\ue002"  # a blank line, while HTML is converted
_COMMENT = regex.compile(r"<!--.*?(?:-->|\Z)", _FLAGS)
_RAW = regex.compile(
    r"\{%-?\s*+raw\s*+-?%\}(?:[ \t]*+\n)?(.*?)(?:(?<=\n)\{%-?\s*+endraw\s*+-?%\}[ \t]*+\n?|\{%-?\s*+endraw\s*+-?%\})",
    _FLAGS,
)
_LIQUID_CODE = regex.compile(r"\{%-?\s*+highlight\s++([\w+#-]++)[^%]*+%\}(.*?)\{%-?\s*+endhighlight\s*+-?%\}", _FLAGS)
_VALUE = regex.compile(
    r"""\{\{-?\s*+(?:(?P<name>[\w.]++)|(["'])(?P<text>[^"'\n]*+)\2)\s*+(?P<filters>\|[^{}]{0,300}?)?-?\}\}"""
)
_ELSE = regex.compile(r"\{%-?\s*+(?:else|elsif|when)\b.{0,2000}?%\}", _FLAGS)
_ALERT = regex.compile(r"^>[ \t]*+\[!(?P<name>[\w-]++)\][^\n]*+(?:\n[^\n]*?\S[^\n]*+)*+", regex.M)
# Only a script would fill a custom element, or say what a player with no address plays.
_EMBED = regex.compile(
    r"<(?P<name>iframe|video|audio|embed|object|[a-z]\w*+-[\w-]++)(?P<arguments>\s[^<>]*+)>"
    r"(?:(?P<inner>(?:[^<]++|<(?!/?(?P=name)\b))*+)</(?P=name)>)?"
)
_DRAWN_BY_SCRIPT = regex.compile(r"<(?:script\s[^<>]*?\bsrc=|canvas\b)[^<>]*+>")
# In an indented line these are more likely an example of code. As HTML, they are dropped later.
_IN_INDENTED_CODE = regex.compile(
    r"(?<=^(?: {4}|\t)[^\n]{0,500})<(?=\?|/?(?:script|style|template|head|title|canvas|object|noscript)\b)", regex.M
)
_BLOCK = regex.compile(
    r"^[ \t]{0,3}<(div|p|figure|h[1-6]|ul|ol|table|center|blockquote|section|iframe|video|details|pre)\b[^<>]*+>",
    _FLAGS | regex.I,
)
_LONE_TAG = regex.compile(r"(?<=^[ \t]*)<[^<>]++>[ \t]*+\n(?=[ \t]*+[^\s<])", regex.M)
_HEADING = regex.compile(r"^(?=#{1,6} )", regex.M)
# A loop over a collection, or a theme's tag that lists one.
_LIST = regex.compile(r"\{%[^%]*?(?:site\.(?!data|author)(\w++)|paginator\.(posts)|(bibliography)|include (news)\b)")


@dataclass(frozen=True)
class Evidence:
    """What is known of the site, beyond the text itself."""

    wraps: Callable[[str], bool | None] = lambda name: None  # whether its own tag shows what it encloses
    selectors: Collection[str] = ()  # the classes and ids that its stylesheets hide
    shows: Callable[[str], bool] | None = None  # whether a piece of Markdown stands on the built page
    runs_in_code: str = ""  # the family of tags that the generator runs even in a code block
    mdx: bool = False
    omits_html: bool = False  # the generator leaves out a block of HTML with its words, as Hugo does by default


@dataclass
class Converted:
    markdown: str = ""
    unconverted: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)  # the opening of each stretch of text that is held back
    lists: list[str] = field(default_factory=list)  # the collections that the page listed


class _Conversion:
    """What is finished is set aside under a number, so that no later pass takes it for markup."""

    def __init__(self, value_of: Callable[[str], Any], evidence: Evidence) -> None:
        self.value_of, self.evidence, self.kept, self.result = value_of, evidence, list[str](), Converted()
        self.imports: dict[str, str] = {}
        self.list_marks: list[str] = []
        self.computed: set[str] = set()  # the marks of a component's attributes that are code

    def keep(self, text: str) -> str:
        self.kept.append(self.restored(text))
        return f"\ue000{len(self.kept) - 1}\ue001"

    def restored(self, text: str) -> str:
        return _KEPT.sub(lambda found: self.kept[int(found[1])], text)

    def commented_out(self, text: str) -> str:
        return as_comment(self.restored(text))

    def give_up(self, markup: str, tag: str, encloses: bool = False) -> str:
        lists = ["".join(names) for names in _LIST.findall(markup)]
        if not regex.match(r"\{%-?\s*+comment|\{\s*+/\*", tag):
            self.result.lists += lists
            is_prose = encloses and not regex.search(r"\{%-?\s*+(?:for|capture|include|bibliography)\b", markup)
            (self.result.held if is_prose else self.result.unconverted).append(self.restored(tag))
        mark = self.keep(self.commented_out(markup))
        self.list_marks += [mark] if lists else []
        return mark

    def code(self, code: str, language: str) -> str:
        return f"\n\n{self.keep(fenced(textwrap.dedent(self.restored(code)), language))}\n\n"

    def value(self, found: regex.Match[str]) -> str:
        value = found["text"] if found["name"] is None else self.value_of(found["name"])
        names = set(regex.findall(r"\|\s*+(\w++)", found["filters"] or ""))
        if isinstance(value, str | int) and names <= {"relative_url", "absolute_url", "prepend", "escape"}:
            prefixes = regex.findall(r"""prepend:\s*+["']([^"']*+)""", found["filters"] or "")
            text = "".join([*reversed(prefixes), str(value)])
            return f"/{text.lstrip('/')}" if names & {"relative_url", "absolute_url"} else text
        return found[0]

    def only_frames(self, tag: Tag) -> bool:
        """The site's own template for it knows best."""
        own = self.evidence.wraps(tag.name) if tag.name and tag.family not in (LIQUID, DIRECTIVE) else None
        name = tag.name.lower().rpartition("/")[2].removeprefix("callout-")
        return (name in WRAPPERS or name in CONVERTERS or name in CODE_BLOCKS) if own is None else own

    def by_build(self, tag: Tag, written: str) -> str:
        """What a tag that we do not know encloses is shown only where the build shows it."""
        shows, pieces = self.evidence.shows, []
        if not shows or (tag.family == LIQUID and tag.name in NEVER_PROSE):
            return self.give_up(written, tag.opening, encloses=True)
        inner = textwrap.dedent(tag.inner or "")
        nested = [inside for inside in tag_pairs.outermost(inner, (LIQUID,)) if inside.inner is not None]
        turns = [
            turn for turn in _ELSE.finditer(inner) if not any(one.start < turn.start() < one.end for one in nested)
        ]
        cuts = [0, *(at for turn in turns if tag.name in BRANCHES for at in turn.span()), len(inner)]
        for branch in (inner[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)):
            converted = self.calls(branch)
            shown = shows(comment_out_tags(self.restored(converted)))
            pieces.append(converted if shown else self.give_up(branch, tag.opening, encloses=True))
        return "".join(pieces)

    def link_to(self, call: Call) -> str:
        link, shows = embed_link(call), self.evidence.shows
        address = link.rpartition("](")[2][:-1]
        return link if link and is_embed(call) and (not shows or shows(f"![]({address})")) else ""

    def embed(self, found: regex.Match[str]) -> str:
        """A player with an address becomes a link later, as on any page."""
        if found["name"] in EMBEDS and regex.search(r"""\b(?:src|data)=["']?+(?!about:)[^\s"'>]""", found[0]):
            return found[0]
        if found["name"] not in EMBEDS and regex.search(r"\w", found["inner"] or ""):
            return found[0]
        link = self.link_to(parse_call(found["name"], found["arguments"]))
        return link or self.give_up(found[0], f"<{found['name']}{found['arguments']}>")

    def call(self, tag: Tag, written: str) -> str:
        call = parse_call(tag.name, tag.arguments, tag.inner or "")
        switched_off = read_switches(dict.fromkeys(filter(str.isidentifier, call.given), True) | call.named).withheld
        if call.inner.strip() and (switched_off or not self.only_frames(tag)):
            return self.by_build(tag, written)
        if call.name in CODE_BLOCKS and tag.inner:
            return self.code(call.inner, CODE_BLOCKS[call.name] or call.get("lang", "language", place=0))
        computed = {key for key, value in call.named.items() if value in self.computed}
        named = {key: self.imports.get(value, value) for key, value in call.named.items() if key not in computed}
        call = Call(call.name, named, call.given, self.calls(textwrap.dedent(call.inner)))
        if call.name in CONVERTERS and (converted := CONVERTERS[call.name](call)) is not None:
            return converted
        label = regex.match(r"\[([^\]]*+)\]", tag.arguments) if tag.family == DIRECTIVE else None
        title = label[1] if label else call.get("title", "summary", "label")
        captions = [f"**{title}**" if title else "", call.get("text", "caption")]
        if not (call.name in WRAPPERS and self.evidence.wraps(tag.name) is not False):
            captions = [words for words in captions if self.evidence.shows and self.evidence.shows(words)]
        link = "" if switched_off else self.link_to(call)
        if not (prose := "\n\n".join(filter(None, [*captions, call.inner.strip()]))):
            return link or self.give_up(written, tag.opening)
        prose = f"{prose}\n\n{link}" if link else prose
        return f"\n\n{prose}\n\n" if "\n" in prose + call.inner else prose

    def calls(self, text: str) -> str:
        pieces, done = [], 0
        for tag in tag_pairs.outermost(text, mdx=self.evidence.mdx):
            # Outside MDX, a lone <Name> is a word in brackets.
            if tag.inner is not None or tag.family != tag_pairs.COMPONENT:
                pieces += [text[done : tag.start], self.call(tag, text[tag.start : tag.end])]
                done = tag.end
        return "".join([*pieces, text[done:]])

    def set_code_aside(self, found: regex.Match[str]) -> str:
        """A comment cannot stand in code, so what a generator's tags hide there is left out."""
        code, family = found[0], self.evidence.runs_in_code
        for tag in reversed(list(tag_pairs.outermost(code, (family,)) if family and code[:4] != "<!--" else ())):
            if tag.name and tag.inner and tag.end < len(code) and not self.only_frames(tag):
                self.result.held.append(tag.opening)
                code = code[: tag.start] + code[tag.end :]
        return self.keep(code)

    def without_unseen(self, text: str) -> str:
        pieces, done = [], 0
        for start, end in sorted(unseen_spans(text, _IN_INDENTED_CODE.sub("x", text), self.evidence.selectors)):
            if end > (start := max(start, done)):
                self.result.unconverted += [found[0] for found in [_DRAWN_BY_SCRIPT.match(text, start)] if found]
                pieces += [text[done:start], self.keep(self.commented_out(text[start:end]))]
                done = end
        return "".join([*pieces, text[done:]])

    def without_html(self, text: str) -> str:
        """What a shortcode encloses is that shortcode's to show."""
        tags = list(tag_pairs.outermost(text, (tag_pairs.SHORTCODE,)))
        for start, end in reversed(html_blocks(text)):
            block = text[start:end].rstrip()
            if not any(tag.start < end and start < tag.end for tag in tags) and regex.search(
                r"\bsrc=|>[^<\w]*+\w", block
            ):
                text = text[:start] + self.give_up(block, block, encloses=True) + text[start + len(block) :]
        return text

    def alert(self, found: regex.Match[str]) -> str:
        """A quotation that opens with a name in brackets is drawn by a template of that name."""
        known = found["name"].lower() in WRAPPERS or self.evidence.shows
        return found[0] if known else self.give_up(found[0], f"> [!{found['name']}]", encloses=True)

    def without_script(self, text: str) -> str:
        """Only running an MDX expression could tell what it shows."""

        def set_aside(code: str) -> str:
            self.computed.add(mark := self.keep(code))
            return mark

        def piece(found: regex.Match[str]) -> str:
            if found["import"] or found["export"]:
                self.imports |= dict(mdx_code.IMPORT.findall(found[0]))
                return self.keep(self.commented_out(found[0])) if found["export"] else ""
            if found["tag"]:
                return mdx_code.plain_tag(found, self.imports, set_aside)
            value = mdx_code.literal(found[0])
            return self.give_up(found[0], found[0], encloses=True) if value is None else value

        return mdx_code.PIECE.sub(piece, text, timeout=SECONDS)

    def tags(self, text: str, liquid: bool) -> str:
        def outside_code(pattern: regex.Pattern[str]) -> regex.Pattern[str]:
            return pattern if liquid else regex.compile(rf"{CODE}(*SKIP)(*FAIL)|{pattern.pattern}", _FLAGS)

        def raw(found: regex.Match[str]) -> str:
            return regex.sub(r"\{[{%]", lambda braces: self.keep(braces[0]), found.groups()[-1])

        # Liquid runs before Markdown, and so inside code too. Hugo's /* */ shows a shortcode as it is written.
        text = outside_code(_RAW).sub(raw, text, timeout=SECONDS)
        text = outside_code(_LIQUID_CODE).sub(lambda found: self.code(*found.groups()[:-3:-1]), text, timeout=SECONDS)
        text = regex.sub(
            r"(\{\{[<%])/\*(.{0,2000}?)\*/([>%]\}\})",
            lambda found: self.keep("".join(found.groups())),
            text,
            flags=_FLAGS,
        )
        text = self.without_script(text) if self.evidence.mdx else text
        text = regex.sub(rf"{CODE}|{_COMMENT.pattern}", self.set_code_aside, text, flags=_FLAGS)
        self.imports |= dict(mdx_code.IMPORT.findall(text))
        if not self.evidence.mdx:
            text = regex.sub(r"""^import [^\n]{1,300} from ['"][^\n]*+$""", "", text, flags=regex.M)
        text = self.without_unseen(text)
        text = self.without_html(text) if self.evidence.omits_html and "<" in text else text
        text = self.calls(_VALUE.sub(self.value, _ALERT.sub(self.alert, text)))
        text = _EMBED.sub(self.embed, text, timeout=SECONDS)
        text = regex.sub(
            r"^(?:[-*]|1\.) [^\n]*+\n\{:toc\}|\{:[^{}\n]{0,500}\}", "", text, flags=regex.M
        )  # styling alone
        self.result.unconverted += template_tags(text)
        return _COMMENT.sub(lambda found: self.keep(found[0]), comment_out_tags(text))

    def html_blocks(self, text: str) -> str:
        """CommonMark would leave Markdown inside them as it is, and take their indented lines for code."""
        pieces, done = [], 0
        while opening := _BLOCK.search(text, done):
            depth, end = 0, opening.end()
            for tag in regex.finditer(rf"(?i)<(/?){opening[1]}\b[^<>]*+>", text, pos=opening.start()):
                depth += -1 if tag[1] else 1
                if not depth:
                    end = tag.end()
                    break
            if depth or "markdown=" in opening[0]:
                pieces.append(text[done : opening.start()] + "\n" * bool(depth))
                done = opening.end()
                continue
            html = regex.sub(r"(?<!>\s*)\n[ \t]*+\n\s*+(?!<)", _GAP, text[opening.start() : end])
            converted = markdown_of(parsed_html(html), within_markdown=True)
            pieces += [text[done : opening.start()], "\n", regex.sub(rf"\s*{_GAP}\s*+", "\n\n", converted), "\n\n"]
            done = end
        return "".join([*pieces, text[done:]])

    def dialect(self, text: str, is_html: bool, emoji: bool) -> str:
        """What kramdown and Goldmark read, and CommonMark does not."""
        text = regex.sub(
            r"(?s)\\\\?\[(\s[^\n]*?|[^\n]*?[\\^_=][^\n]*?|\n.{1,2000}?)\\\\?\](?=[ \t]*+$)",
            r"$$\1$$",
            text,
            flags=regex.M,
        )
        text = regex.sub(
            r"\\\\\(\s*+([^\n]{1,500}?)\s*\\\\\)|\\\(\s*+([^\n()]*?[\\^_=][^\n]{0,500}?)\s*\\\)", r"$\1\2$", text
        )
        text = regex.sub(
            r"(?s)\$\$.{1,4000}?\$\$", lambda found: self.keep(regex.sub(r"\n\s*\n", "\n", found[0])), text
        )
        text = markdown_of(parsed_html(text), within_markdown=True) if is_html else self.html_blocks(text)
        text = regex.sub(
            r"(?is)<(img|iframe)\b[^<>]*+>(?:[^<>]*+</\1>)?", lambda found: self.inline_html(found, text), text
        )
        text = regex.sub(r"^(#{2,6})(?=[^#\s])", r"\1 ", text, flags=regex.M)
        text = regex.sub(r"""[ \t]*+\{(?:[#.][\w-]++\s*+|\w++="[^"\n]*+"\s*+)++\}[ \t]*+$""", "", text, flags=regex.M)
        text = regex.sub(r"^:[ \t]++", "- ", text, flags=regex.M)  # a definition
        return Emoji.replace(text) if emoji else text

    @staticmethod
    def inline_html(found: regex.Match[str], text: str) -> str:
        """What is on another site becomes a link. A lone image must not take the next line into its block of HTML."""
        if found[1].lower() != "img" or regex.search(r"""src=["']?(?:https?:)?//""", found[0]):
            return markdown_of(parsed_html(found[0]), within_markdown=True)
        return found[0] + "\n" * bool(_LONE_TAG.match(text, pos=found.start()))

    def without_empty_lists(self, text: str) -> str:
        """A heading and a line that announce a list, which the site now shows by itself."""

        def announces(part: str) -> bool:
            return (
                part[:1] == "#"
                and any(mark in part for mark in self.list_marks)
                and len(_KEPT.sub("", part).strip()) < LONGEST_LIST_CAPTION
            )

        text = regex.sub(
            r"^(?:[-*] )?[ \t]*+((?:\ue000\d++\ue001[ \t]*+)++)$",
            lambda found: found[1] if found[1].strip() in self.list_marks else found[0],
            text,
            flags=regex.M,
        )
        return "".join(f"{self.commented_out(part)}\n\n" if announces(part) else part for part in _HEADING.split(text))


def convert(
    text: str,
    value_of: Callable[[str], Any],
    *,
    layout: str,
    is_html: bool = False,
    emoji: bool = False,
    evidence: Evidence | None = None,
) -> Converted:
    """`value_of` gives a name such as `site.title` its value. In our own `layout`, only tags are converted."""
    conversion = _Conversion(value_of, evidence or Evidence())
    text = regex.sub("[\ue000-\ue002]", lambda found: conversion.keep(found[0]), text)
    text = conversion.tags(text, liquid=layout == "jekyll")
    if layout != "own":
        text = regex.sub(
            r"\n(?:[ \t]*+\n){2,}+", "\n\n", conversion.without_empty_lists(conversion.dialect(text, is_html, emoji))
        )
    conversion.result.markdown = conversion.restored(text)
    return conversion.result
