from celery import shared_task

from records.contact import delivery
from records.import_jobs import job_runner
from records.transfer.live.refreshing import refresh_if_due


@shared_task
def mail_messages() -> None:
    delivery.forget_visitors()
    delivery.mail_waiting()


@shared_task
def refresh_site() -> None:
    refresh_if_due()


@shared_task
def run_imports() -> None:
    job_runner.run_waiting()
