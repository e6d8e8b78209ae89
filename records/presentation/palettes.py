"""The colours and typefaces to choose from, and the contrast that an accent must have on them."""

import regex
from django.utils.translation import gettext_lazy as _

LEAST_CONTRAST = 4.5  # WCAG's level AA, for small text
COLOUR = regex.compile(r"#[0-9a-f]{6}")
_NAMES = ("paper", "raised", "sunk", "ink", "soft", "rule", "accent", "deep")
# Each has its light colours and then its dark ones, in the order of _NAMES. static/site/base.css holds the first too.
_PALETTES = {
    "": (
        "#f8f5ee #fffdf8 #efeadf #1b2420 #565f59 #dcd6c8 #1c5c49 #16382f",
        "#121715 #1a201d #222a26 #ebe7dc #a6ada5 #2e3732 #8fd0b5 #1a332b",
    ),
    "white": (
        "#ffffff #ffffff #f2f2f3 #18181b #55555c #e0e0e3 #1d4fb8 #1f2023",
        "#111113 #19191c #242428 #ececee #a9a9b1 #313136 #9dbcf9 #26272c",
    ),
    "slate": (
        "#f4f7fa #ffffff #e6ecf2 #16212c #4f5d6b #d2dbe4 #175a8c #152c42",
        "#0f151b #161e26 #1f2933 #e4ebf2 #a0aebc #2b3743 #8cc4ee #182e43",
    ),
    "plum": (
        "#faf5f5 #fffcfc #f1e7e8 #271a20 #65555c #e2d4d6 #8a2a50 #3b1829",
        "#181214 #21191c #2c2226 #f0e6e9 #b4a5ab #3a2e33 #f0a5c1 #3a1c2a",
    ),
}
PALETTES = {"": _("Cream and green"), "white": _("Black on white"), "slate": _("Slate blue"), "plum": _("Plum")}
TYPEFACES = {"": _("Book"), "sans": _("Plain"), "humanist": _("Friendly"), "mono": _("Typewriter")}
# For Latin and Cyrillic letters. They are the reader's own fonts, so a page loads none.
FONTS = {
    "sans": "var(--latin-sans), sans-serif",
    "humanist": 'Seravek, "Gill Sans Nova", Ubuntu, Calibri, "DejaVu Sans", sans-serif',
    "mono": "var(--mono)",
}


def _channels(colour: str) -> list[float]:
    return [value / 255 for value in bytes.fromhex(colour[1:])]


def _luminance(colour: str) -> float:
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in _channels(colour)]
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def colours(palette: str, dark: bool) -> dict[str, str]:
    return dict(zip(_NAMES, _PALETTES[palette][dark].split(), strict=True))


def accent_contrast(accent: str, palette: str, dark: bool = False) -> float:
    """On the ground where it is hardest to read."""
    return min(contrast(accent, colours(palette, dark)[ground]) for ground in ("paper", "raised", "sunk"))


def readable(accent: str, palette: str, dark: bool) -> str:
    """The accent, with as much white or black in it as its ground calls for."""
    tints = (
        "#" + bytes(round(255 * (c + (dark - c) * step / 20)) for c in _channels(accent)).hex() for step in range(21)
    )
    return next(tint for tint in tints if accent_contrast(tint, palette, dark) >= LEAST_CONTRAST)
