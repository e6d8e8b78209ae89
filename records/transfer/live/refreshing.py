"""The daily refresh of a site that stays where it is."""

import logging

from django.conf import settings
from django.core.mail import send_mail
from django.db import OperationalError
from django.utils import timezone
from django.utils.translation import gettext as _

from config.celery import nudge
from config.mail import mail_is_set_up
from config.postgres.schema_and_locks import exclusively
from records.live_sites import INTERVAL, LiveSite
from records.transfer.live.address_import import LOCK, import_address
from records.transfer.live.copies import forget_replies
from records.transfer.live.page_names import were_replaced
from records.transfer.report import ImportFailed

logger = logging.getLogger(__name__)


def refresh_soon() -> None:
    LiveSite.objects.update(due=timezone.now())
    nudge("records.tasks.refresh_site")


def stop_refreshing() -> None:
    """The pages stay as they are."""
    LiveSite.objects.all().delete()
    with exclusively(LOCK, wait=False) as alone:
        if alone:
            forget_replies()


def _problem_in_refreshing(site: LiveSite) -> str:
    if were_replaced(site):
        return _("Its pages have been deleted or replaced here. Stop the refresh, or import the address again.")
    options = {"public_only": site.public_only, "language": site.language or None, "remove_demo": False}
    try:
        import_address(site.address, reuse=False, refreshed=site, **options)  # type: ignore[arg-type]
    except ImportFailed as failure:
        return "\n".join(map(str, failure.errors))
    except OperationalError:
        raise
    except Exception as error:  # the owner must hear of it, whatever it was
        logger.exception("The refresh of %s failed", site.address)
        return type(error).__name__
    return ""


def _mail(site: LiveSite) -> None:
    """Once for each run of failures. A failed send is tried again."""
    try:
        send_mail(
            f"Your site's assistant could not refresh {site.address}",
            f"{site.problem}\n\nNothing was changed, and the assistant answers from the pages as they were on"
            f" {timezone.localdate(site.refreshed)}. It tries again each day.",
            None,
            [settings.OWNER_EMAIL],
        )
    except (OSError, ValueError) as error:
        logger.warning("The failed refresh was not mailed; check EMAIL_URL and OWNER_EMAIL: %s", error)
    else:
        LiveSite.objects.update(mailed=True)


def refresh_if_due() -> None:
    with exclusively(LOCK, wait=False) as alone:
        if not alone:
            return
        # The next turn is set first, so that a site which kills the worker does so only once a day.
        now = timezone.now()
        claimed = LiveSite.objects.filter(due__lte=now).update(due=now + INTERVAL)
        if claimed and (site := LiveSite.objects.first()) and (problem := _problem_in_refreshing(site)):
            logger.warning("The refresh of %s failed: %s", site.address, problem)
            LiveSite.objects.update(problem=problem)
        unmailed = LiveSite.objects.exclude(problem="").filter(mailed=False).first()
        if unmailed and mail_is_set_up():
            _mail(unmailed)
