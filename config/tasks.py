import logging

from celery import shared_task
from django.db import OperationalError

from config.errors import SetupError
from config.models import FailedBackup
from config.postgres import kept_backups
from config.postgres.schema_and_locks import exclusively

logger = logging.getLogger(__name__)


def _problem_in_backing_up() -> str:
    try:
        if made := kept_backups.daily():
            logger.info("Backed up to %s", made)
    except SetupError as error:
        logger.error("The daily backup failed: %s", error)
        return str(error)
    except OperationalError:
        raise
    except Exception as error:  # the owner must hear of it, whatever it was
        logger.exception("The daily backup failed")
        return type(error).__name__
    return ""


@shared_task
def back_up() -> None:
    # The lock of migrations and restores, during which the tables are in no state to be saved.
    with exclusively("migrate", wait=False) as alone:
        if not alone:
            return
        if problem := _problem_in_backing_up():
            FailedBackup.objects.update_or_create(pk=1, defaults={"problem": problem})
        else:
            FailedBackup.objects.all().delete()
