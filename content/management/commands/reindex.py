from typing import Any

from django.core.management.base import BaseCommand

from content.indexing import index
from content.management.progress import embed_with_progress
from records.models import Translation


class Command(BaseCommand):
    help = "Chunk every text again and embed what has no current vector."

    def handle(self, *args: Any, **options: Any) -> None:
        for pk in Translation.objects.values_list("pk", flat=True):
            index(pk)
        self.stdout.write(f"Embedded {embed_with_progress()} passages.")
