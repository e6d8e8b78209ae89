"""The chat for a site that stays where it is: a small script, and what it fetches once it is opened."""

import json
from pathlib import Path
from typing import Any

import regex
from bs4 import BeautifulSoup, Comment, PageElement, Tag
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static

from assistant.templatetags.chat import panel_for
from assistant.turn.site_state import site_state
from records.languages import FALLBACK, languages
from records.pages.interface_text import wording
from records.pages.layout import PublicSite
from records.pages.page_cache import public_page
from records.presentation import palettes
from records.presentation.stylesheet import chosen_styles

REM = 16  # pixels. The unit itself would follow the host page's font size.


def _static(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")


def _for_shadow_root(css: str) -> str:
    css = regex.sub(r"(?<![\w.-])(-?[\d.]++)rem\b", lambda size: f"{float(size[1]) * REM:g}px", css)
    return regex.sub(r":root\b|^html(?= \{)", ".widget", css, flags=regex.M)


def _tree(node: PageElement) -> str | list[Any]:
    """Text, or [tag, attributes, *children], which the script builds without parsing any markup."""
    if not isinstance(node, Tag):
        return "" if isinstance(node, Comment) else str(node)
    attributes = {"viewBox" if name == "viewbox" else name: value for name, value in node.attrs.items()}
    attributes.pop("xmlns", None)
    return [node.name, attributes, *map(_tree, node.children)]


@public_page()
def script(request: HttpRequest) -> HttpResponse:
    site = PublicSite.load(FALLBACK)
    accent = site.look.accent or palettes.colours(site.look.palette, dark=False)["accent"]
    settings = {
        "languages": {
            code: [found.direction, found.script, wording(code)["chat"]["open"], wording(code)["chat"]["unreachable"]]
            for code, found in languages().items()
        },
        "original": site.original,
        "accent": accent,
        "chat": static("chat/panel.js").removesuffix("panel.js"),
        "styles": _static("widget/launcher.css"),
    }
    source = f"(() => {{\nconst widget = {json.dumps(settings)};\n{_static('widget/widget.js')}}})();\n"
    response = HttpResponse(source if site_state().enabled else "", content_type="text/javascript; charset=utf-8")
    response["Access-Control-Allow-Origin"] = "*"  # it is public, and a page may load it with `crossorigin`
    return response


@public_page()
def panel(request: HttpRequest, lang: str) -> HttpResponse:
    if not (assistant := panel_for(lang)):
        return JsonResponse({"code": "switched-off", "detail": site_state().wording("switched-off", lang)}, status=409)
    dialog = render_to_string("chat/dialog.html", {"assistant": assistant, "lang": lang, "t": wording(lang)})
    # A browser takes no icon from a file of another origin, so they come along.
    markup = f"<div hidden>{_static('site/icons.svg')}</div>{dialog.replace(static('site/icons.svg'), '')}"
    elements = [
        _tree(node)
        for node in BeautifulSoup(markup, "html.parser", multi_valued_attributes=None).find_all(recursive=False)
    ]
    styles = [_static("site/base.css"), _static("chat/chat.css"), chosen_styles(PublicSite.load(lang).look)]
    return JsonResponse(
        {
            "elements": elements,
            "styles": _for_shadow_root("\n".join(styles)),
            "settings": assistant.script | {"icons": ""},
        }
    )
