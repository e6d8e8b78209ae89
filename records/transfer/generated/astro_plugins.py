"""An Astro site's Markdown plugins may take words out of a text. They are searched for the marks that they act on."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

import regex

from records.transfer.generated.globs import PATTERN_SECONDS
from records.transfer.generated.project import Project

_IMPORT = regex.compile(r"""import\s++([^;"']+?)\s++from\s++["']([^"']++)""")
_REMOVES = regex.compile(r"\.(?:splice|filter|replace\w*+)\(|\bremove\w*+\(|\.(?:value|children)\s*+=[^=]")
_NAMED_FOR_REMOVING = regex.compile(r"strip|remove|hid(?:e|den)|private|redact|obsidian|conditional")
_PATTERN = regex.compile(r"(?<=[(=,]\s*)/((?:[^/\\\n\[]|\\.|\[[^\]\n]*+\])++)/[gimsuy]*+")
_MARK = regex.compile(r"""(?:startsWith|endsWith|includes|indexOf|split)\(\s*+["'`]([^"'`]{2,}+)""")
_ORDINARY = "The tide turns, 2 times a day. See https://example.org/a-b/ or #top.\n\n# It is **so**.\n"


def _marks(project: Project) -> Iterator[tuple[str, regex.Pattern[str]]]:
    """Each plugin that may remove words, with a pattern for the texts that it may act on."""
    settings = project.source(project.file)
    lists = " ".join(regex.findall(r"(?:remark|rehype)Plugins\s*+:\s*+(\[(?:[^\[\]]++|(?1))*+\])", settings))
    for names, path in _IMPORT.findall(settings):
        if not set(regex.findall(r"\w++", names)) & set(regex.findall(r"\w++", lists)):
            continue
        base = posixpath.splitext(posixpath.normpath(path))[0]
        file = next((file for file in project.files.openers if posixpath.splitext(file)[0] == base), "")
        if not file and _NAMED_FOR_REMOVING.search(path):
            yield path, regex.compile("")
        elif file and _REMOVES.search(source := project.source(file)):
            for written in [*_PATTERN.findall(source), *map(regex.escape, _MARK.findall(source))]:
                with suppress(regex.error, TimeoutError):
                    pattern = regex.compile(written, regex.M | regex.I)
                    yield from [] if pattern.search(_ORDINARY, timeout=PATTERN_SECONDS) else [(file, pattern)]


def plugin_in_doubt(project: Project, text: str) -> str:
    for plugin, pattern in project.once(_marks):
        try:
            if pattern.search(text, timeout=PATTERN_SECONDS):
                return plugin
        except TimeoutError:
            return plugin
    return ""
