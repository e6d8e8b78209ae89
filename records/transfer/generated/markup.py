"""A generator's markup as plain Markdown. What cannot be converted stays as a comment, which nobody is shown."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import regex
from bs4 import BeautifulSoup
from rich.emoji import Emoji

from records.text.markdown_plain import CODE, comment_out_tags, template_tags
from records.transfer.generated.tags import CODE_BLOCKS, CONVERTERS, UNSEEN, Call, fenced, parse_call
from records.transfer.read.html_markdown import markdown_of

SECONDS = 10  # for one pass over one text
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
_LOGIC = regex.compile(r"\{%-?\s*+(end)?(?:if|unless|for|case|capture|comment|tablerow)\b.{0,2000}?%\}", _FLAGS)
_LIQUID = regex.compile(
    r"\{%-?\s*+(?:include(?:_cached)?\s++(?:[\w-]++/)*+(?P<name>[\w-]++)[\w.]*+|(?P<name>\w++))(?P<arguments>.{0,2000}?)-?%\}",
    _FLAGS,
)
_VALUE = regex.compile(
    r"""\{\{-?\s*+(?:(?P<name>[\w.]++)|(["'])(?P<text>[^"'\n]*+)\2)\s*+(?P<filters>\|[^{}]{0,300}?)?-?\}\}"""
)
_ARGUMENTS = r"""(?P<arguments>(?:"[^"]*+"|`[^`]*+`|[^"`]){0,2000}?)"""
_OPENING = rf"\{{\{{[<%]\s*+(?P<name>[\w/-]*+(?<=\w))(?<!\s/[\w/-]*|[<%]/[\w/-]*){_ARGUMENTS}/?[>%]\}}\}}"
_SHORTCODE = regex.compile(
    rf"{_OPENING}(?:(?P<inner>(?:(?!\{{\{{[<%]\s*+(?P=name)\s).)*?)\{{\{{[<%]\s*+/\s*+(?P=name)\s*+[>%]\}}\}})?", _FLAGS
)
_COMPONENT = regex.compile(
    r"""<(?P<name>[A-Z][a-z][\w.]*+)(?P<arguments>\s(?:"[^"]*+"|\{[^{}]*+\}|[^<>]){0,2000}?)?(?:/>|>(?P<inner>.*?)</(?P=name)>)""",
    _FLAGS,
)
_BLOCK = regex.compile(
    r"^[ \t]{0,3}<(div|p|figure|h[1-6]|ul|ol|table|center|blockquote|section|iframe|video|details|pre)\b[^<>]*+>",
    _FLAGS | regex.I,
)
_LONE_TAG = regex.compile(r"(?<=^[ \t]*)<[^<>]++>[ \t]*+\n(?=[ \t]*+[^\s<])", regex.M)
_HEADING = regex.compile(r"^(?=#{1,6} )", regex.M)
# A loop over a collection, or a theme's tag that lists one.
_LIST = regex.compile(r"\{%[^%]*?(?:site\.(?!data|author)(\w++)|paginator\.(posts)|(bibliography)|include (news)\b)")


@dataclass
class Converted:
    markdown: str = ""
    unconverted: list[str] = field(default_factory=list)
    lists: list[str] = field(default_factory=list)  # the collections that the page listed


class _Conversion:
    """What is finished is set aside under a number, so that no later pass takes it for markup."""

    def __init__(self, value_of: Callable[[str], Any]) -> None:
        self.value_of, self.kept, self.result = value_of, list[str](), Converted()
        self.imports: dict[str, str] = {}
        self.list_marks: list[str] = []

    def keep(self, text: str) -> str:
        self.kept.append(self.restored(text))
        return f"\ue000{len(self.kept) - 1}\ue001"

    def restored(self, text: str) -> str:
        return _KEPT.sub(lambda found: self.kept[int(found[1])], text)

    def commented_out(self, text: str) -> str:
        return f"<!--{self.restored(text).replace('-->', '--&gt;')}-->"

    def give_up(self, markup: str, tag: str) -> str:
        lists = ["".join(names) for names in _LIST.findall(markup)]
        if not regex.search(r"\{%-?\s*+comment", tag):
            self.result.lists += lists
            self.result.unconverted.append(tag)
        mark = self.keep(self.commented_out(markup))
        self.list_marks += [mark] if lists else []
        return mark

    def code(self, code: str, language: str) -> str:
        return f"\n\n{self.keep(fenced(textwrap.dedent(self.restored(code)), language))}\n\n"

    def logic(self, text: str) -> str:
        """Whether a branch was shown cannot be known here, and in doubt it is not."""
        pieces, done, depth, first = [], 0, 0, None
        for found in _LOGIC.finditer(text):
            if not depth and not found[1]:
                first = found
            depth = max(depth + (-1 if found[1] else 1), 0)
            if first and not depth:
                pieces += [text[done : first.start()], self.give_up(text[first.start() : found.end()], first[0])]
                done, first = found.end(), None
        rest = [text[done : first.start()], self.give_up(text[first.start() :], first[0])] if first else [text[done:]]
        return "".join([*pieces, *rest])

    def value(self, found: regex.Match[str]) -> str:
        value = found["text"] if found["name"] is None else self.value_of(found["name"])
        names = set(regex.findall(r"\|\s*+(\w++)", found["filters"] or ""))
        if isinstance(value, str | int) and names <= {"relative_url", "absolute_url", "prepend", "escape"}:
            prefixes = regex.findall(r"""prepend:\s*+["']([^"']*+)""", found["filters"] or "")
            text = "".join([*reversed(prefixes), str(value)])
            return f"/{text.lstrip('/')}" if names & {"relative_url", "absolute_url"} else text
        return found[0]

    def call(self, found: regex.Match[str]) -> str:
        inner = found.groupdict().get("inner")
        call = parse_call(found["name"], found["arguments"] or "", inner or "")
        if call.name in CODE_BLOCKS and inner is not None:
            return self.code(inner, CODE_BLOCKS[call.name] or call.get("lang", "language", place=0))
        opening = found[0][: found.start("inner") - found.start()] if inner is not None else found[0]
        if call.name in UNSEEN:
            return self.give_up(found[0], opening)
        named = {key: self.imports.get(value, value) for key, value in call.named.items()}
        call = Call(call.name, named, call.given, self.calls(textwrap.dedent(call.inner)))
        if call.name in CONVERTERS and (converted := CONVERTERS[call.name](call)) is not None:
            return converted
        words = [
            f"**{title}**" if (title := call.get("title", "summary", "label")) else "",
            call.get("text", "caption"),
            call.inner.strip(),
        ]
        if not any(words):
            return self.give_up(found[0], opening)
        prose = "\n\n".join(filter(None, words))
        return f"\n\n{prose}\n\n" if "\n" in prose + call.inner else prose

    def calls(self, text: str) -> str:
        for pattern in (_SHORTCODE, _LIQUID, _COMPONENT):
            text = pattern.sub(self.call, text, timeout=SECONDS)
        return text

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
        text = regex.sub(rf"{CODE}|{_COMMENT.pattern}", lambda found: self.keep(found[0]), text, flags=_FLAGS)
        self.imports = dict(regex.findall(r"""^import (\w++) from ["']([^"'\n]++)""", text, regex.M))
        text = regex.sub(r"""^import [^\n]{1,300} from ['"][^\n]*+$""", "", text, flags=regex.M)
        text = self.calls(_VALUE.sub(self.value, self.logic(text)))
        text = regex.sub(
            r"^(?:[-*]|1\.) [^\n]*+\n\{:toc\}|\{:[^{}\n]{0,500}\}", "", text, flags=regex.M
        )  # styling alone
        text = regex.sub(
            r"^:{3,}+[ \t]*+\w*+(?:\[([^\]\n]*+)\])?[^\n]*+$",
            lambda found: f"**{found[1]}**\n" if found[1] else "",
            text,
            flags=regex.M,
        )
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
            converted = markdown_of(BeautifulSoup(html, "html.parser"), within_markdown=True)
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
        text = (
            markdown_of(BeautifulSoup(text, "html.parser"), within_markdown=True) if is_html else self.html_blocks(text)
        )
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
            return markdown_of(BeautifulSoup(found[0], "html.parser"), within_markdown=True)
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
    text: str, value_of: Callable[[str], Any], *, layout: str, is_html: bool = False, emoji: bool = False
) -> Converted:
    """`value_of` gives a name such as `site.title` its value. In our own `layout`, only tags are converted."""
    conversion = _Conversion(value_of)
    text = regex.sub("[\ue000-\ue002]", lambda found: conversion.keep(found[0]), text)
    text = conversion.tags(text, liquid=layout == "jekyll")
    if layout != "own":
        text = regex.sub(
            r"\n(?:[ \t]*+\n){2,}+", "\n\n", conversion.without_empty_lists(conversion.dialect(text, is_html, emoji))
        )
    conversion.result.markdown = conversion.restored(text)
    return conversion.result
