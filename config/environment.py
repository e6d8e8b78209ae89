"""Reading settings from the environment. A wrong value stops the start with one line that names it."""

import os
import secrets
from collections.abc import Callable, Collection
from decimal import Decimal
from typing import TypeVar

from environ import Env
from filelock import FileLock

from config import folders
from config.errors import SetupError

T = TypeVar("T")
# Env.bool would take a misspelt "on" for off.
_SWITCHES = dict.fromkeys(Env.BOOLEAN_TRUE_STRINGS, True) | dict.fromkeys(("false", "off", "n", "no", "0"), False)


def text(name: str, default: str = "") -> str:
    """Not Env.str, which takes a key or password that begins with $ for the name of another variable."""
    return os.environ.get(name, "").strip() or default


def parsed(name: str, default: str, parse: Callable[[str], T], expected: str) -> T:
    try:
        return parse(text(name, default))
    except (ValueError, ArithmeticError, LookupError):
        given = "" if "@" in text(name) else f", not {text(name)!r}"  # an address may hold a password
        raise SetupError(f"{name} must be {expected}{given}.") from None


def whole(name: str, default: int, least: int = 0) -> int:
    def parse(value: str) -> int:
        if int(value) < least:
            raise ValueError(value)
        return int(value)

    return parsed(name, str(default), parse, f"a whole number, {least} or more")


def amount(name: str, default: str) -> Decimal:
    def parse(value: str) -> Decimal:
        if not 0 <= Decimal(value) < 10**6:
            raise ValueError(value)
        return Decimal(value)

    return parsed(name, default, parse, "a number such as 0.25, from 0 to under a million")


def one_of(name: str, default: str, choices: Collection[str]) -> str:
    return parsed(name, default, lambda value: {c: c for c in choices}[value.lower()], " or ".join(choices))


def switch(name: str, default: str) -> bool:
    return parsed(name, default, lambda value: _SWITCHES[value.lower()], "on or off")


def listed(name: str, parse: Callable[[str], T], expected: str) -> list[T]:
    """Commas or spaces part the items."""
    return parsed(name, "", lambda value: [parse(item) for item in value.replace(",", " ").split()], expected)


def secret_key() -> str:
    """SECRET_KEY, or else one made on the first start and kept in the home folder."""
    if given := text("SECRET_KEY"):
        return given
    path = folders.home() / "secret_key"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            path.touch(mode=0o600)
            if not path.read_text():
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text().strip()
    except OSError as error:
        raise SetupError(f"Cannot write to {path.parent} ({error.strerror}). Set VOUCHFOLIO_HOME.") from error
