from typing import Any

from django.core.management.base import BaseCommand

from assistant.diagnosis import examine


class Command(BaseCommand):
    help = "Check each part that the site depends on, and say how to mend it."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        levels = set()
        for name, finding in examine():
            levels.add(finding.level)
            self.stdout.write(f"{finding.level:8} {name:13} {finding.text}")
            if finding.mend:
                self.stdout.write(f"{'':22} To mend: {finding.mend}")
        if "failed" in levels:
            raise SystemExit(1)
