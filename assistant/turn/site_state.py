"""What a turn needs to know of the site. It is read once for each revision, so an edit holds from the next request."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from django.conf import settings
from django.utils import timezone

from assistant.answering import chooser
from assistant.evidence.score import DEFAULT_THRESHOLD, Evidence
from assistant.gate import Rules
from assistant.models import Calibration, Controls, LanguageControls, NoticeWording
from assistant.notices import FAMILY_OF, default_wording
from assistant.questions import Context, read
from assistant.turn.owner_lists import lines
from content.indexing import catch_up
from content.models import Space
from content.redaction import ELIDED, Unsayable, as_redacted
from content.vectors.embedder import embedder_name
from records.languages import language
from records.models import Kind, Translation
from records.revision import revision
from records.revision_cache import per_revision
from records.text.mentions import mentions
from records.text.words import normalise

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
    unsayable: Unsayable  # for the owner's own wordings, the gate and the log; never for reading a question
    context: Context
    names: Mapping[str, str]  # the owner's, by language
    spellings: tuple[tuple[str, ...], ...]
    kinds: frozenset[str]
    suggestions: Mapping[str, tuple[str, ...]]
    refused_suggestions: frozenset[tuple[str, str]]  # by the classifier, each with its language
    wordings: Mapping[tuple[str, str], str]
    booking: str  # the address at which a visitor can book a call
    calibration: Calibration | None
    speaking_tags: Mapping[str, bool]  # whether a page with such a tag speaks for the owner

    @property
    def never_say(self) -> tuple[str, ...]:
        return self.unsayable.phrases

    def own_wording(self, code: str, lang: str) -> str:
        return self.wordings.get((lang, code)) or self.wordings.get((lang, FAMILY_OF.get(code, code)), "")

    def wording(self, code: str, lang: str) -> str:
        return self.own_wording(code, lang) or default_wording(code, lang)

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
    def fitted_choice(self) -> Calibration | None:
        """The chooser weighs every model's signals, so its thresholds stand only while all of them are the same."""
        stored = self.calibration
        same = stored and (stored.chooser, stored.entailer) == (chooser.edition(), settings.ENTAILMENT_MODEL)
        return stored if same and self.calibrated_for(None) else None

    @property
    def answer_threshold(self) -> float:
        return (self.fitted_choice and self.fitted_choice.answer_threshold) or chooser.ANSWER_THRESHOLD

    @property
    def related_threshold(self) -> float:
        return (self.fitted_choice and self.fitted_choice.related_threshold) or chooser.RELATED_THRESHOLD


@per_revision(most=512)
def _may_offer(site: SiteState, question: str, lang: str) -> bool:
    if site.unsayable.found_in(question) or (question, lang) in site.refused_suggestions:
        return False
    if question in site.suggestions.get(lang, ()):
        return not read(question, lang, (), site.context, classify=False).refusal  # a page waits for no model
    # Only a refused phrase can bar a standard one.
    return not mentions(question, site.context.refused_in(lang))


def _names(texts: list[Translation], *fields: str) -> tuple[str, ...]:
    found = dict.fromkeys(getattr(text, name) for name in fields for text in texts)
    return tuple(name for name in found if name not in ("", ELIDED))


@per_revision()
def _read(at: Hashable) -> SiteState:
    controls = Controls.objects.first() or Controls()
    by_language = list(LanguageControls.objects.order_by("lang"))
    unsayable = catch_up()
    profiles = as_redacted(Translation.objects.public().filter(record__kind=Kind.PROFILE).order_by("pk"))
    owner = {text.lang: name for text in profiles for name in _names([text], "title")}
    typed = (name for row in by_language for name in lines(row.name_spellings))
    owner_names = [*owner.values(), *(name for name in typed if not unsayable.found_in(name))]
    records = defaultdict(list)
    usable = Translation.objects.for_assistant().exclude(record__kind__in=[Kind.PROFILE, Kind.ANSWER])
    for text in as_redacted(usable.defer("summary").order_by("record_id", "pk")):
        records[text.record].append(text)
    groups = (_names(texts, name) for texts in records.values() for name in ("title", "organisation", "location"))
    tags = dict.fromkeys(tag for texts in records.values() for text in texts for tag in text.tags)
    wordings = (row for row in NoticeWording.objects.all() if not unsayable.found_in(row.text))
    return SiteState(
        revision=at,
        enabled=controls.enabled,
        lab=controls.lab,
        support_check=controls.support_check,
        unsayable=unsayable,
        context=Context(
            owner_names=tuple(dict.fromkeys(owner_names)),
            titles=tuple(filter(None, (_names(texts, "title", "organisation") for texts in records.values()))),
            refused_phrases=lines(controls.refused_phrases),
            refused_by_language=tuple((row.lang, line) for row in by_language for line in lines(row.refused_phrases)),
            tags=tuple(tags),
            today=timezone.localdate(),
        ),
        names=owner,
        spellings=tuple(dict.fromkeys(group for group in groups if len(group) > 1)),
        kinds=frozenset(record.kind for record in records),
        suggestions={row.lang: lines(row.suggested_questions) for row in by_language},
        refused_suggestions=frozenset((text, row.lang) for row in by_language for text in row.refused_questions),
        wordings={(row.lang, row.code): row.text for row in wordings},
        booking="" if unsayable.found_in(controls.booking_url) else controls.booking_url,
        calibration=Calibration.objects.defer("corpus", "report").order_by("pk").last(),
        speaking_tags={
            normalise(tag): speaks
            for speaks, tags in ((True, controls.own_tags), (False, controls.other_tags))
            for tag in lines(tags)
        },
    )


def site_state() -> SiteState:
    return _read(revision())
