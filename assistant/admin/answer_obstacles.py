"""Why the assistant would never use one of the owner's answers. The form, the list and the importer all say it."""

from django.conf import settings
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from assistant.admin import labels
from assistant.answering.overrides import allowance
from assistant.answering.own_answers import as_known, known_answers
from assistant.questions import Reading, read
from assistant.turn.site_state import SiteState, site_state
from content.redaction import redact
from records.models import Record, Translation
from records.revision_cache import per_revision


@per_revision(most=2048)
def reading_of(site: SiteState, question: str, lang: str) -> Reading:
    return read(question, lang, (), site.context, bool(settings.LOCAL_MODELS))


def standing_refusal(site: SiteState, question: str, lang: str) -> str | None:
    category = reading_of(site, question, lang).refusal
    return None if not category or allowance(site, question, lang, category) else category


def _rank(record: Record) -> tuple[bool, int, float]:
    """As in `known_answers`. An unsaved record is the newest."""
    return not record.overrides_refusal, record.position, -(record.pk or float("inf"))


def _shadowing(text: Translation, site: SiteState) -> Record | None:
    """Only the same words can take an answer's own question from it."""
    wording = as_known(text, site).question.wording
    rivals = [known.record for known in known_answers(site) if known.question.wording == wording]
    first = min(Record.objects.filter(pk__in=rivals).exclude(pk=text.record.pk), key=_rank, default=None)
    return first if first and _rank(first) < _rank(text.record) else None


def obstacle(text: Translation) -> str:
    """The text and its record need not be saved. A draft is no obstacle, since its status says so."""
    site, record = site_state(), text.record
    if record.expires_at and record.expires_at <= timezone.now():
        return _("This answer lapsed on %s. Give it a later date to use it again.") % (
            timezone.localdate(record.expires_at).isoformat()
        )
    if record.excluded or record.unlisted or text.superseded:
        return _("This answer is kept from the assistant, so it is never quoted.")
    if not record.overrides_refusal and (category := standing_refusal(site, text.title, text.lang)):
        return _(
            "The assistant refuses this question (%s) before it looks for an answer, so it will never quote yours"
            " unless you put it ahead of the refusal."
        ) % labels.KINDS.get(category, category)
    if reading_of(site, text.title, text.lang).requirements:
        return _("The assistant reads this question as a job advert, so it will never quote your answer.")
    if not text.summary:
        return _("The question has no answer yet.")
    if (redacted := redact(text, [], site.unsayable)).changes is None:
        if redacted.taken:
            return _(
                "The assistant will not quote this answer, because it holds a private detail or a phrase from the"
                " never-say list. Visitors can still read it on the questions page."
            )
        return _("The assistant will not quote this answer, because it states a fee. Put it ahead of the refusal.")
    if other := _shadowing(text, site):
        return _("Another answer has the same question and is used instead: “%s”.") % _opening(other)
    return ""


def _opening(record: Record) -> str:
    text = min(record.translations.all(), key=lambda text: text.lang != record.original)
    return Truncator(text.summary).chars(60)
