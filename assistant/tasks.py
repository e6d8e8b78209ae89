import logging
import time
from contextlib import suppress

from celery import shared_task
from django.conf import settings
from django.core.mail import send_mail
from django.core.management import call_command
from redis import RedisError

from assistant.calibration import calibration_jobs
from assistant.limits import budget
from assistant.models import Month, Turn
from assistant.turn import log
from assistant.weekly import weekly_sending
from assistant.writing.translating import drafting
from config.mail import mail_is_set_up
from config.postgres.schema_and_locks import exclusively
from config.server_urls import redis_client

logger = logging.getLogger(__name__)
HEARTBEAT = "vouchfolio:heartbeat"
_WARNINGS = {
    80: "When it is reached, visitors get quotations from your site instead of written answers.",
    100: "Until next month, a question that no longer fits under it gets quotations instead of a written answer.",
}


@shared_task
def heartbeat() -> None:
    """For `doctor`: when a worker last ran a task."""
    with suppress(RedisError):
        redis_client(settings.REDIS_URL).set(HEARTBEAT, time.time())


@shared_task
def draft_translations() -> None:
    drafting.draft_waiting()


def _mail(standing: budget.Standing) -> None:
    send_mail(
        f"Your site's assistant has used {standing.level}% of its monthly budget",
        f"It has spent ${standing.spent:.2f} of the ${standing.cap:.2f} cap. {_WARNINGS[standing.level]}\n"
        "MONTHLY_BUDGET_USD sets the cap.",
        None,
        [settings.OWNER_EMAIL],
    )


@shared_task
def warn_owner() -> None:
    """Mail each warning once a month, and again if the cap is raised and met. A failed send is tried again."""
    if not mail_is_set_up():
        return
    # Not a lock on the month's row: reservations must not wait for a mail server.
    with exclusively("warn", wait=False) as alone:
        month, standing = Month.objects.filter(first_day=budget.this_month()), budget.standing()
        if not alone:
            return
        try:
            if month.filter(warned__lt=standing.level).exists():
                _mail(standing)
        except (OSError, ValueError) as error:
            logger.warning("The budget warning was not mailed; check EMAIL_URL and OWNER_EMAIL: %s", error)
        else:
            month.exclude(warned=standing.level).update(warned=standing.level)


@shared_task
def mail_week() -> None:
    weekly_sending.mail_if_due()


@shared_task
def run_calibrations() -> None:
    calibration_jobs.run_waiting()


@shared_task
def expire_conversations() -> None:
    Turn.objects.filter(created__lt=log.oldest_kept()).delete()
    call_command("clearsessions")
