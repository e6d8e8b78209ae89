from celery import shared_task

from records.contact import inbox


@shared_task
def mail_messages() -> None:
    inbox.forget_visitors()
    inbox.mail_waiting()
