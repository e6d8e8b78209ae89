"""Earlier releases stored some images with their metadata. An upgrade or a restore cleans them.

Each keeps its name, so whatever led to it still does: records, texts, the look, the history and other people's links.
"""

import logging
import shutil
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models.signals import pre_migrate
from django.dispatch import receiver

from records import uploads

logger = logging.getLogger(__name__)
SET_ASIDE = "uploads-set-aside"  # beside the uploads, where no visitor, export or backup reaches


def clean_stored() -> None:
    root = Path(settings.MEDIA_ROOT)
    for path in sorted(filter(Path.is_file, (root / uploads.FOLDER).rglob("*"))):
        name, data = path.relative_to(root).as_posix(), path.read_bytes()
        try:
            if uploads.extension_of(data) and (clean := uploads.without_metadata(data, in_place=True).data) != data:
                uploads.write(uploads.Prepared(name, clean))
        except uploads.NotAnImage:
            (aside := root.with_name(SET_ASIDE) / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, aside)
            logger.warning("%s is damaged and its metadata cannot be removed, so it was moved to %s.", name, aside)


@receiver(pre_migrate)
def follow_upgrade(app_config: Any, **_: Any) -> None:
    """Before the migrations, so that an interrupted upgrade does it again. A restore has its files once it commits."""
    if app_config.label == "records":
        transaction.on_commit(clean_stored)
