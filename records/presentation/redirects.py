"""An address that this site does not have may be one that the owner's last site had."""

from urllib.parse import unquote, urlsplit

import regex
from django.conf import settings
from django.db.models import Q

from records.languages import languages
from records.models import DOCUMENT_FOLDERS, Kind, Record, Redirect, Translation
from records.pages.media import used_in_public
from records.presentation.addresses import same_page
from records.text.words import storable

MOST_HOPS = 5
_KINDS = {folder: kind for kind, folder in DOCUMENT_FOLDERS.items()}


def _is_withheld(path: str) -> bool:
    """A redirect to a draft would give its name away."""
    if path.startswith(settings.MEDIA_URL):
        return not used_in_public(path.removeprefix(settings.MEDIA_URL))
    lang, *below = unquote(urlsplit(path).path).strip("/").split("/")
    if lang not in languages() or not (len(below) == 1 or (len(below) == 2 and below[0] in _KINDS)):
        return False
    kind, slug = _KINDS[below[0]] if below[1:] else Kind.PAGE, storable(below[-1])
    named = Record.objects.filter(Q(slug=slug) | Q(former_slugs__slug=slug), kind=kind).first()
    is_section = kind == Kind.PAGE and slug in (*_KINDS, "cv", "contact")
    members = Translation.objects.filter(tags__contains=[f"{slug}/"])
    if kind == Kind.PAGE and not is_section and members.exists():
        return not (members.public().exists() or (named and named.translations.all().reachable().exists()))
    return bool(named and not is_section and not named.translations.all().reachable().exists())


def redirect_for(path: str) -> str | None:
    """Nothing for redirects that lead round in a circle."""
    old = same_page(storable(path))
    known = Redirect.objects.filter(old__in=[old, regex.sub(r"/page/?\d++$", "", old)])  # or a later page of a list
    target = new = known.order_by("-old").values_list("new", flat=True).first()
    for _ in range(MOST_HOPS):
        if not (new and new.startswith("/")):
            return None if target and target.startswith("/") and _is_withheld(target) else target
        new = Redirect.objects.filter(old=same_page(unquote(urlsplit(new).path))).values_list("new", flat=True).first()
    return None
