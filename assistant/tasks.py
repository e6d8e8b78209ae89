from celery import shared_task
from django.conf import settings
from django.core.mail import send_mail
from django.core.management import call_command

from assistant import budget, turns
from assistant.models import Month, Turn
from config.database import exclusively

_WARNINGS = {
    80: "When it is reached, visitors get quotations from your site instead of written answers.",
    100: "Until next month, visitors get quotations from your site instead of written answers.",
}


@shared_task
def warn_owner() -> None:
    """Mail each warning once a month. After a failed send, the next sweep tries again."""
    standing = budget.standing()
    if not (standing.level and settings.EMAIL_URL and settings.OWNER_EMAIL):
        return
    with exclusively("warn"):  # not a lock on the month's row: reservations must not wait for a mail server
        unwarned = Month.objects.filter(first_day=budget.this_month(), warned__lt=standing.level)
        if unwarned.exists():
            send_mail(
                f"Your site's assistant has used {standing.level}% of its monthly budget",
                f"It has spent ${standing.spent:.2f} of the ${standing.cap:.2f} cap. {_WARNINGS[standing.level]}\n"
                "MONTHLY_BUDGET_USD sets the cap.",
                None,
                [settings.OWNER_EMAIL],
            )
            unwarned.update(warned=standing.level)


@shared_task
def expire_conversations() -> None:
    Turn.objects.filter(created__lt=turns.oldest_kept()).delete()
    call_command("clearsessions")
