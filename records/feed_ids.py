"""A feed entry's id is given once and stored, since a reader shows an entry again when its id changes.

An entry from before ids were stored has its address of that time. If the migration ran with no SITE_URL, as it
does under `--domain`, it stored only the path.
"""

from uuid import NAMESPACE_URL, uuid4, uuid5

from django.conf import settings
from django.db.models import Value
from django.db.models.functions import Concat

from records.models import Kind, Translation

FEED_KINDS = (Kind.ARTICLE, Kind.CASE_STUDY, Kind.NEWS)


def first_id(text: Translation) -> str:
    """The same files give the same ids in a new home. It is a hash, so that it never tells a slug that was changed."""
    return uuid5(NAMESPACE_URL, f"{settings.SITE_URL}{text.record.path(text.lang)} {text.title}").urn


def settled_id(text: Translation) -> str:
    """The id to save. A copied file, or a new page at a renamed one's address, must not take another entry's."""
    if text.record.kind not in FEED_KINDS or text.origin:
        return text.feed_id
    stored = Translation.objects.filter(pk=text.pk).values_list("feed_id", flat=True).first() if text.pk else ""
    if stored and stored.endswith(text.feed_id):  # an older version has none, or only the path
        return stored
    wanted = text.feed_id or first_id(text)
    if Translation.objects.filter(feed_id=wanted).exists():
        return stored or uuid4().urn
    return wanted


def complete_paths() -> None:
    """The first feed that is served at a public address fixes that address in them."""
    paths = Translation.objects.filter(feed_id__startswith="/")
    if settings.SITE_URL and paths.exists():  # even an update of no row would change the revision
        paths.update(feed_id=Concat(Value(settings.SITE_URL), "feed_id"))
