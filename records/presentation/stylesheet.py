"""The look as CSS, which follows the site's own."""

from records.presentation import palettes
from records.presentation.models import Look

_UNCROPPED = ".cards img.cover { height: auto; max-height: none; aspect-ratio: auto; }"


def chosen_styles(look: Look) -> str:
    """The owner's own stylesheet is not among them: it is for the pages, and not for the widget."""
    light, dark = (palettes.colours(look.palette, shade) for shade in (False, True))
    if look.accent:
        light["accent"], dark["accent"] = (
            palettes.readable(look.accent, look.palette, shade) for shade in (False, True)
        )
    rules = []
    if look.palette or look.accent:
        light["on-accent"], dark["on-accent"] = light["raised"], dark["paper"]
        values = " ".join(f"--{name}: light-dark({light[name]}, {dark[name]});" for name in light)
        rules.append(f"@media screen {{ :root {{ {values} }} }}")
    if look.typeface:
        rules.append(
            f'[data-script="Latin"], [data-script="Cyrillic"] {{ --display: {palettes.FONTS[look.typeface]}; }}'
        )
        rules.append(
            '[data-script="Arabic"], [data-script="Devanagari"], [data-script="Han"] { --display: var(--sans); }'
        )
    return "\n".join([*rules, _UNCROPPED if look.uncropped else ""])
