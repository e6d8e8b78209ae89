from typing import Any

from django.core.management.base import BaseCommand

from content.indexing import index_all
from content.management.progress import embed_with_progress
from content.models import Chunk


class Command(BaseCommand):
    help = "Chunk every text again and embed what has no current vector."

    def handle(self, *args: Any, **options: Any) -> None:
        index_all()
        Chunk.objects.exclude(set_aside_until=None).update(set_aside_until=None)
        self.stdout.write(f"Embedded {embed_with_progress()} passages.")
