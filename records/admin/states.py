"""Where a record stands: in each language, before the public, and in the index."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from records.languages import FALLBACK, Language, languages
from records.models import Kind, Record, Translation
from records.publication import STANDINGS

LABELS = {
    "original": _("original"),
    "current": _("current"),
    "outdated": _("outdated"),
    "missing": _("missing"),
    **STANDINGS,
    "indexed": _("indexed"),
    "waiting": _("being indexed"),
    "excluded": _("kept from the assistant"),
    "unindexed": _("not indexed"),
}
_ADMINS: dict[str, str] = {
    Kind.PROFILE: "profile",
    Kind.CASE_STUDY: "casestudy",
    Kind.ARTICLE: "article",
    Kind.SERVICE: "service",
    **{kind: kind.value for kind in (Kind.ANSWER, Kind.PUBLICATION, Kind.TALK, Kind.TEACHING, Kind.NEWS, Kind.PAGE)},
}


@dataclass
class Index:
    """The index lives in an app that this one may not import, so that app supplies the answer."""

    # For each of the records that has chunks that the assistant may use: whether any still lacks its vector.
    waiting: Callable[[Collection[int]], dict[int, bool]] = lambda records: {}


index = Index()


def admin_language() -> str:
    return next((code for code, found in languages().items() if found.django == get_language()), FALLBACK)


def admin_url(kind: str, view: str, *args: object) -> str:
    return reverse(f"admin:records_{_ADMINS.get(kind, 'cventry')}_{view}", args=args)


def text_in(record: Record, lang: str) -> Translation | None:
    return next((text for text in record.translations.all() if text.lang == lang), None) if record.pk else None


def index_state(record: Record, waiting: dict[int, bool]) -> str:
    if record.excluded:
        return "excluded"
    return {True: "waiting", False: "indexed", None: "unindexed"}[waiting.get(record.pk)]


@dataclass(frozen=True)
class LanguageState:
    language: Language
    state: str  # original, current, outdated or missing
    publication: str  # empty when missing
    url: str

    @property
    def labels(self) -> list[Any]:
        return [LABELS[key] for key in (self.state, self.publication) if key and key != "published"]


def language_states(record: Record) -> list[LanguageState]:
    original = text_in(record, record.original)
    digest = original and original.digest()

    def state(found: Language) -> LanguageState:
        text = text_in(record, found.code)
        url = admin_url(record.kind, "translate", record.pk, found.code)
        if not text:
            return LanguageState(found, "missing", "", url)
        if text == original:
            return LanguageState(found, "original", text.standing, admin_url(record.kind, "change", record.pk))
        fresh = not digest or text.original_digest == digest
        return LanguageState(found, "current" if fresh else "outdated", text.standing, url)

    return [state(found) for found in languages().values()]
