import itertools

import pytest

from records.transfer import ImportFailed, import_site
from tests.records.transfer.sites import write_files


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return settings.MEDIA_ROOT


@pytest.fixture
def folder(tmp_path):
    """`folder({"articles/a.md": "…", "resume.json": {…}})` writes a new folder."""
    numbers = itertools.count()
    return lambda files: write_files(tmp_path / f"site-{next(numbers)}", files)


@pytest.fixture
def load(db, folder):
    return lambda files, **options: import_site(folder(files), **options)


@pytest.fixture
def errors(load):
    """The (file, field) of each error."""

    def errors(files):
        with pytest.raises(ImportFailed) as failure:
            load(files)
        return {(error.file, error.field) for error in failure.value.errors}

    return errors
