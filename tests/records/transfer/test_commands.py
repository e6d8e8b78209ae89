import io
import sys

import pytest
from django.core.management import call_command

from content.models import Chunk
from content.vectors.pending import pending_count
from records.models import Record
from tests.records.transfer.sites import RESUME, page


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_with_no_terminal_the_demo_goes_and_every_chunk_gets_its_vector(load, folder, capsys):
    load({"resume.json": RESUME}, demo=True)
    call_command("import_site", folder({"articles/a.md": page(body="Deep {{ water }}.")}))
    printed = capsys.readouterr()
    assert "Added:\n  articles/a\nThe demo is removed" in printed.out
    assert "Warning: articles/a.md: Template tags" in printed.err
    assert Record.objects.count() == 1 and Chunk.objects.exists() and not pending_count()


@pytest.mark.parametrize(("answer", "records"), [("\n", 1), ("n\n", 3)])
def test_a_terminal_is_asked_about_the_demo(load, folder, monkeypatch, answer, records):
    load({"resume.json": RESUME}, demo=True)
    monkeypatch.setattr(sys, "stdin", Terminal(answer))
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    call_command("import_site", folder({"articles/a.md": page()}))
    assert "Remove the demo?" in screen.getvalue()
    assert Record.objects.count() == records


def test_a_zip_goes_out_and_comes_back(load, tmp_path, capsys):
    load({"resume.json": RESUME, "articles/جزر.md": page()})
    call_command("export_site", tmp_path / "site.zip")
    call_command("import_site", tmp_path / "site.zip", "--dry-run")
    assert "0 added, 0 updated, 0 removed, 4 unchanged." in capsys.readouterr().out
