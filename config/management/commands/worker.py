from typing import Any

from django.core.management.base import BaseCommand

from config.launcher.production import work


class Command(BaseCommand):
    help = "Run a Celery worker with its schedule, on the servers in DATABASE_URL and REDIS_URL."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        work()
