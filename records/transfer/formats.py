"""JSON, and YAML, TOML or JSON front matter, as plain values."""

import json
import tomllib
from collections.abc import Callable, Iterable
from typing import Any

import regex
import yaml
from django.utils.translation import gettext as _

from records.transfer.report import Invalid

FRONT_MATTER_LIMIT = 100_000  # characters
SIZE_LIMIT = 3_000_000  # characters, once YAML's aliases are expanded
VALUES_LIMIT = 50_000
DEPTH_LIMIT = 30
_OPENING = regex.compile(r"\s*+(---|\+\+\+)[ \t]*+\n")
_CLOSING = {
    "---": regex.compile(r"^(?:---++|\.\.\.)[ \t]*+$", regex.M),
    "+++": regex.compile(r"^\+\+\+[ \t]*+$", regex.M),
}
_UNSTORABLE = regex.compile(r"[\0\p{Surrogate}]")
_ODD_SPACE = regex.compile(r"^(?:[ -]*+[\w-]++:| *+-)(?P<space>[\xa0\u2007\u202f])", regex.M)
_ODD_INDENT = regex.compile(r"^ *+(?P<space>[\xa0\u2007\u202f])[\xa0 ]*+(?:[\w-]++:|-)\s", regex.M)
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}

Repeated = Callable[[str], None]
LARGEST_NUMBER = 1e15


def _mapping(pairs: Iterable[tuple[str, Any]], repeated: Repeated) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            repeated(key)
        mapping[key] = value
    return mapping


class _Loader(yaml.BaseLoader):
    """Only what prints back as it was typed gets a type, so `no`, `1.10`, `007` and every date stay text."""

    repeated: Repeated

    def construct_scalar(self, node: Any) -> Any:
        if node.style:
            return node.value
        whole = regex.fullmatch(r"0|-?[1-9][0-9]{0,14}", node.value)
        return int(node.value) if whole else _WORDS.get(node.value, node.value)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        # An unquoted {{ tag }} is a mapping whose key is a mapping.
        pairs, inherited = [], dict[str, Any]()
        for key, given in node.value:
            value = self.construct_object(given)
            if key.value == "<<" and not key.style:  # YAML's merge key. The earlier table wins, and its own keys win.
                for table in value if isinstance(value, list) else [value]:
                    inherited = table | inherited if isinstance(table, dict) else inherited
            else:
                pairs.append((key.value if key.id == "scalar" else "?", value))
        return inherited | _mapping(pairs, self.repeated)


def _storable(data: Any) -> Any:
    """As PostgreSQL can hold it, or Invalid."""
    size = values = 0

    def walk(value: Any, path: str, depth: int) -> Any:
        nonlocal size, values
        size, values = size + (len(value) if isinstance(value, str) else 0), values + 1
        if size > SIZE_LIMIT or values > VALUES_LIMIT or depth > DEPTH_LIMIT:
            raise Invalid(_("It has too many values, or they are nested too deeply."))
        if isinstance(value, dict):
            inner = {walk(key, path, depth): item for key, item in value.items()}
            return {key: walk(item, f"{path}.{key[:60]}".lstrip("."), depth + 1) for key, item in inner.items()}
        if isinstance(value, list):
            return [walk(item, f"{path}[{index}]", depth + 1) for index, item in enumerate(value)]
        if isinstance(value, str):
            check_characters(value, path)
        # PostgreSQL would give 1e30 back as a whole number, and refuses NaN.
        plain = (
            value is None or isinstance(value, str) or (isinstance(value, int | float) and abs(value) < LARGEST_NUMBER)
        )
        return value if plain else str(value)

    return walk(data, "", 0)


def check_characters(text: str, field: str) -> None:
    if found := _UNSTORABLE.search(text):
        raise Invalid(_("It holds the character U+%04X, which is not text. Remove it.") % ord(found[0]), field)


def _check_spaces(text: str, first_line: int) -> None:
    """Text pasted from a web page has no-break spaces, and YAML would blame another line for them."""
    if found := _ODD_SPACE.search(text) or _ODD_INDENT.search(text):
        line = _("line %d") % (first_line + text.count("\n", 0, found.end()))
        raise Invalid(_("It has a no-break space (U+%04X) where a plain space belongs.") % ord(found["space"]), line)


def _parsed(parse: Callable[[], Any], first_line: int = 1, lists: bool = False) -> Any:
    try:
        data = parse()
    except json.JSONDecodeError as error:
        message = _("This is not valid JSON: %s. It allows no comments, code fences or comma before a closing bracket.")
        raise Invalid(message % error.msg, _("line %d") % error.lineno) from error
    except yaml.MarkedYAMLError as error:
        line = _("line %d") % (first_line + (error.problem_mark.line if error.problem_mark else 0))
        message = _("This is not valid YAML: %s. Put quotes around a value with a colon, and indent with spaces.")
        raise Invalid(message % error.problem, line) from error
    except RecursionError as error:
        raise Invalid(_("It has too many values, or they are nested too deeply.")) from error
    except Invalid:
        raise
    except (ValueError, yaml.YAMLError) as error:
        raise Invalid(_("The file cannot be read: %s") % str(error).splitlines()[0]) from error
    if not isinstance(data, dict | list if lists else dict):
        raise Invalid(_("Expected named fields, such as a title."))
    return _storable(data)


def _decoder(repeated: Repeated) -> json.JSONDecoder:
    return json.JSONDecoder(strict=False, object_pairs_hook=lambda pairs: _mapping(pairs, repeated))


def parse_json(text: str, repeated: Repeated) -> dict[str, Any]:
    if not text.strip():
        raise Invalid(_("The file is empty."))
    return _parsed(lambda: _decoder(repeated).decode(text))


def _yaml(text: str, repeated: Repeated, first_line: int = 1) -> Any:
    loader = _Loader(text)
    loader.repeated = repeated
    try:
        data = loader.get_data() or {}
        while loader.check_node():  # a closing `---` opens a second document, which is harmless while it is empty
            if (further := loader.get_node()) and further.value:
                raise yaml.MarkedYAMLError(problem="found another document", problem_mark=further.start_mark)
    except yaml.MarkedYAMLError:
        _check_spaces(text, first_line)
        raise
    if not isinstance(data, dict | list) or (isinstance(data, dict) and any(key[:1].isspace() for key in data)):
        _check_spaces(text, first_line)
    return data


def parse_data(file: str, text: str) -> Any:
    """A generator's settings or data, which may be a list."""
    if file.endswith(".json"):
        return _parsed(lambda: _decoder(lambda key: None).decode(text), lists=True)
    return _parsed(lambda: tomllib.loads(text) if file.endswith(".toml") else _yaml(text, lambda key: None), lists=True)


def parse_markdown(text: str, repeated: Repeated) -> tuple[dict[str, Any] | None, str]:
    """The front matter, if there is any, and the body."""
    if found := _UNSTORABLE.search(text):
        check_characters(found[0], _("line %d") % (text.count("\n", 0, found.start()) + 1))
    if regex.match(r'\s*+\{\s*+"', text):
        decoder, text = _decoder(repeated), text.lstrip()
        return _parsed(lambda: decoder.raw_decode(text)[0]), text[json.JSONDecoder(strict=False).raw_decode(text)[1] :]
    if not (opening := _OPENING.match(text)):
        return None, text
    if not (closing := _CLOSING[opening[1]].search(text, opening.end())):
        raise Invalid(_("The front matter has no closing %s line.") % opening[1])
    front, lines = text[opening.end() : closing.start()], opening[0].count("\n")
    if len(front) > FRONT_MATTER_LIMIT:
        raise Invalid(_("The front matter is longer than the limit of %d characters.") % FRONT_MATTER_LIMIT)
    if opening[1] == "+++":
        return _parsed(lambda: tomllib.loads("\n" * lines + front)), text[closing.end() :]
    return _parsed(lambda: _yaml(front, repeated, lines + 1), lines + 1), text[closing.end() :]


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Double quotes are the one style that keeps every character, and no reader takes the value for a date.
        plain = regex.fullmatch(r"\p{L}[\w -]*+", data)
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=None if plain else '"')


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(float, lambda dumper, number: dumper.represent_str(str(number)))  # as it would be read


def write_markdown(front: dict[str, Any], body: str) -> str:
    head = yaml.dump(front, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=FRONT_MATTER_LIMIT)
    return f"---\n{head}---\n{body}\n" if body else f"---\n{head}---\n"


def write_json(data: dict[str, Any]) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"
