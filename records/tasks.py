from celery import shared_task

from records.contact import delivery


@shared_task
def mail_messages() -> None:
    delivery.forget_visitors()
    delivery.mail_waiting()
