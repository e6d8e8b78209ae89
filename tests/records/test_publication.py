from datetime import timedelta
from itertools import product

from django.utils import timezone

from records.models import Kind, Record, Translation


def test_the_database_and_python_agree_on_what_is_public(db):
    now, day = timezone.now(), timedelta(days=1)
    today, tomorrow = (timezone.localdate(moment).isoformat() for moment in (now, now + day))
    dates = ("", "2020", today[:7], today, tomorrow, "2999")
    cases = list(product((Kind.ARTICLE, Kind.AWARD), dates, (False, True), (None, now - day, now + day)))
    records = Record.objects.bulk_create(
        Record(kind=kind, slug=f"page-{number}", date=date) for number, (kind, date, *_) in enumerate(cases)
    )
    texts = Translation.objects.bulk_create(
        Translation(record=record, lang="en", draft=draft, publish_at=due)
        for record, (*_, draft, due) in zip(records, cases, strict=True)
    )
    public = set(Translation.objects.public())
    for text, (kind, date, draft, due) in zip(texts, cases, strict=True):
        withheld = draft or due == now + day or (kind == Kind.ARTICLE and date in (tomorrow, "2999"))
        assert (text.standing == "published") == (text in public) == (not withheld), (kind, date, draft, due)
