"""What a turn needs to know of the site. It is read once for each revision, so an edit holds from the next request."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain

import regex
from django.conf import settings
from django.utils import timezone

from assistant.evidence.score import DEFAULT_ANSWER_THRESHOLD, DEFAULT_THRESHOLD, Evidence
from assistant.gate import Rules
from assistant.models import Calibration, Controls, LanguageControls, NoticeWording
from assistant.notices import default_wording
from assistant.questions import Context, read
from assistant.questions.owner_and_titles import names
from assistant.questions.question import Question
from assistant.questions.refusal import pattern_refusal
from assistant.turn.other_spellings import other_spellings
from content.models import Space
from content.vectors.embedder import embedder_name
from records.languages import language
from records.models import Kind, PrivateDetails, Translation
from records.revision import revision
from records.text.mentions import mentions

# The default suggestions, each offered only where the site has records of its kind.
_SUGGESTIONS = {"current": Kind.WORK, "projects": Kind.CASE_STUDY, "services": Kind.SERVICE, "writing": Kind.ARTICLE}
_SUGGESTIONS["research"] = Kind.PUBLICATION
MOST_SUGGESTED = 4


@dataclass(frozen=True, eq=False)
class SiteState:
    revision: Hashable
    enabled: bool
    lab: bool
    support_check: bool
    never_say: tuple[str, ...]
    context: Context
    names: Mapping[str, str]  # the owner's, by language
    spellings: tuple[tuple[str, ...], ...]
    kinds: frozenset[str]
    suggestions: Mapping[str, tuple[str, ...]]
    wordings: Mapping[tuple[str, str], str]
    calibration: Calibration | None
    # For each listed name, the spellings that the site's translations give it. `never_say` holds these too.
    other_spellings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def wording(self, code: str, lang: str) -> str:
        return self.wordings.get((lang, code)) or default_wording(code, lang)

    def suggested(self, lang: str) -> list[str]:
        defaults = [topic for topic, kind in _SUGGESTIONS.items() if kind in self.kinds][:MOST_SUGGESTED]
        listed = self.suggestions.get(lang) or (language(lang).phrase("suggestions", topic) for topic in defaults)
        return [question for question in listed if self.offers(question, lang)]

    def offers(self, question: str, lang: str) -> bool:
        """A question is not suggested if it would be refused, or if it shows a never-say phrase."""
        return _may_offer(self, question, lang)

    def owner(self, lang: str) -> str:
        return self.names.get(lang) or next(iter(self.names.values()), "")

    def rules(self, lang: str) -> Rules:
        support = self.support_check and settings.LOCAL_MODELS
        owner_names, reranker = self.context.owner_names, settings.RERANKER_MODEL or None
        return Rules(
            lang, owner_names, self.spellings, self.never_say, support, reranker, settings.ENTAILMENT_MODEL or None
        )

    def calibrated_for(self, space: Space | None) -> bool:
        """Whether the stored threshold was fitted with the models now in use. With no space, their names decide."""
        stored = self.calibration
        if not stored or (stored.embedder, stored.reranker) != (embedder_name(), settings.RERANKER_MODEL):
            return False
        return space is None or space.pk == stored.space

    def threshold(self, space: Space | None) -> Evidence:
        fitted = self.calibration and self.calibrated_for(space) and self.calibration.threshold
        return Evidence(fitted or DEFAULT_THRESHOLD)

    @property
    def answer_threshold(self) -> float:
        """The answer score has no cosine in it, so a change of embedder leaves its threshold standing."""
        stored, models = self.calibration, (settings.RERANKER_MODEL, settings.ENTAILMENT_MODEL)
        fitted = stored and (stored.reranker, stored.entailer) == models and stored.answer_threshold
        return fitted or DEFAULT_ANSWER_THRESHOLD


@lru_cache(maxsize=512)
def _may_offer(site: SiteState, question: str, lang: str) -> bool:
    if mentions(question, site.never_say):
        return False
    if question in site.suggestions.get(lang, ()):
        return not read(question, lang, (), site.context, bool(settings.LOCAL_MODELS)).refusal
    # Only a refused phrase can bar a standard one, so their pages wait for no model.
    return not pattern_refusal(Question(question, lang, names(site.context)))


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))


def _private_values() -> tuple[str, ...]:
    """Only what cannot be innocent: an address that is just a town, or a postal code that could be a year, is left."""
    values: list[str] = []
    for details in PrivateDetails.objects.all():
        values += [
            line for line in _lines(details.address) if regex.search(r"\d", line) and regex.search(r"\p{L}", line)
        ]
        values += [value for value in (details.phone, details.birth_date) if len(regex.findall(r"\d", value)) > 6]
        values += [details.postal_code] if regex.search(r"\p{L}", details.postal_code) else []
    return tuple(dict.fromkeys(values))


def _names(texts: list[Translation], never_say: tuple[str, ...], *fields: str) -> tuple[str, ...]:
    found = dict.fromkeys(getattr(text, name) for name in fields for text in texts)
    return tuple(name for name in found if name and not mentions(name, never_say))


@lru_cache(maxsize=1)
def _read(at: Hashable) -> SiteState:
    controls = Controls.objects.first() or Controls()
    by_language = list(LanguageControls.objects.order_by("lang"))
    respelled = other_spellings(_lines(controls.never_say))
    never_say = (*_lines(controls.never_say), *chain(*respelled.values()), *_private_values())
    profiles = Translation.objects.public().filter(record__kind=Kind.PROFILE).order_by("pk")
    owner = {lang: name for lang, name in profiles.values_list("lang", "title") if name}
    owner_names = [*owner.values(), *(name for row in by_language for name in _lines(row.name_spellings))]
    records = defaultdict(list)
    usable = (
        Translation.objects.for_assistant()
        .exclude(record__kind__in=[Kind.PROFILE, Kind.ANSWER])
        .select_related("record")
    )
    for text in usable.defer("body", "summary", "extra").order_by("record_id", "pk"):
        records[text.record].append(text)
    groups = (
        _names(texts, never_say, name) for texts in records.values() for name in ("title", "organisation", "location")
    )
    tags = dict.fromkeys(tag for texts in records.values() for text in texts for tag in text.tags)
    wordings = (row for row in NoticeWording.objects.all() if not mentions(row.text, never_say))
    return SiteState(
        revision=at,
        enabled=controls.enabled,
        lab=controls.lab,
        support_check=controls.support_check,
        never_say=never_say,
        context=Context(
            owner_names=tuple(dict.fromkeys(owner_names)),
            titles=tuple(
                filter(None, (_names(texts, never_say, "title", "organisation") for texts in records.values()))
            ),
            refused_phrases=_lines(controls.refused_phrases),
            tags=tuple(tag for tag in tags if not mentions(tag, never_say)),
            today=timezone.localdate(),
        ),
        names=owner,
        spellings=tuple(dict.fromkeys(group for group in groups if len(group) > 1)),
        kinds=frozenset(
            record.kind
            for record, texts in records.items()
            if not any(mentions(f"{text.heading} | {record.slug}", never_say) for text in texts)
        ),
        suggestions={row.lang: _lines(row.suggested_questions) for row in by_language},
        wordings={(row.lang, row.code): row.text for row in wordings},
        calibration=Calibration.objects.defer("corpus", "report").order_by("pk").last(),
        other_spellings=respelled,
    )


def site_state() -> SiteState:
    return _read(revision())
