from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from records.models import Record, Translation
from records.revision import revision
from records.transfer import import_site
from records.transfer.store import MANY_PAGES


def test_an_editor_saves_while_a_big_import_runs_and_sees_none_of_it_until_the_end(transactional_db, write, tmp_path):
    (tmp_path / "articles").mkdir()
    for number in range(MANY_PAGES):
        (tmp_path / "articles" / f"note-{number}.md").write_text(f"# Note {number}\n\nTerns.")
    seen = []

    def edit():
        write(title="Meanwhile", record={"slug": "meanwhile"})
        seen.extend([Record.objects.count(), revision()])
        connection.close()

    with ThreadPoolExecutor(1) as editor:

        def progress(step, done, total):
            if (step, done) == ("saving", MANY_PAGES - 1):
                editor.submit(edit).result(timeout=20)

        report = import_site(tmp_path, progress=progress)
    assert (seen[0], len(report.added), report.kept) == (1, MANY_PAGES, ["articles/meanwhile"])
    assert Translation.objects.public().count() == MANY_PAGES + 1
    assert revision() != seen[1]
    assert not import_site(tmp_path).changed
