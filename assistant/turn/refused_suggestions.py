"""Which of the owner's suggested questions the classifier refuses. It is stored, so that no page needs a model."""

from django.conf import settings

from assistant.models import LanguageControls
from assistant.questions import read
from assistant.turn.owner_lists import lines
from assistant.turn.site_state import site_state


def mark_refused() -> None:
    """After the owner saves them, and at each start, since an upgrade may bring another classifier."""
    for row in LanguageControls.objects.exclude(suggested_questions=""):
        context, classify = site_state().context, bool(settings.LOCAL_MODELS)
        readings = {text: read(text, row.lang, (), context, classify) for text in lines(row.suggested_questions)}
        refused = [text for text, reading in readings.items() if reading.refused_by == "classifier"]
        if refused != row.refused_questions:
            LanguageControls.objects.filter(pk=row.pk).update(refused_questions=refused)
