import logging

from celery import shared_task

from config.errors import SetupError
from config.postgres import kept_backups
from config.postgres.schema_and_locks import exclusively

logger = logging.getLogger(__name__)


@shared_task
def back_up() -> None:
    # The lock of migrations and restores, during which the tables are in no state to be saved.
    with exclusively("migrate", wait=False) as alone:
        try:
            if alone and (made := kept_backups.daily()):
                logger.info("Backed up to %s", made)
        except SetupError as error:
            logger.error("The daily backup failed: %s", error)
