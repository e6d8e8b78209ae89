import reversion

from content.models import Chunk
from records import history
from records.admin.states import admin_url
from records.models import Record, Translation


def url(view, *args):
    return admin_url("article", view, *args)


def indexed():
    return " ".join(Chunk.objects.for_assistant().values_list("text", flat=True))


def oldest(pk):
    return url("version", history.versions_of(pk).last().pk)


def test_restoring_brings_back_every_language_and_the_index(editor, write):
    pk = write(title="Terns", body="A team of 9.").record_id
    write(lang="de", record=Record.objects.get(), title="Seeschwalben")
    editor.save(url("change", pk), body="A team of 6.")
    editor.save(url("translate", pk, "fr"), title="Sternes")
    editor.save(url("confirm", pk, "de", "delete"))
    assert "Edited: Text." in editor.read(url("history", pk))
    assert "<ins>A team of 9.</ins>" in editor.read(oldest(pk))
    assert "team of 6" in indexed()
    editor.save(oldest(pk))
    assert sorted(Translation.objects.values_list("lang", flat=True)) == ["de", "en"]
    assert "team of 9" in indexed() and "team of 6" not in indexed() and "Sternes" not in indexed()


def test_restoring_one_record_of_an_import_leaves_the_others(editor, write):
    with reversion.create_revision():
        first, second = (write(title=title).record_id for title in ("One", "Two"))
    editor.save(url("change", first), title="First")
    editor.save(url("change", second), title="Second")
    editor.save(oldest(first))
    assert sorted(Translation.objects.values_list("title", flat=True)) == ["One", "Second"]


def test_restoring_does_not_lift_an_exclusion(editor, write):
    pk = write(title="Terns").record_id
    editor.save(url("change", pk), title="Gulls", excluded="on")
    editor.save(oldest(pk))
    assert Translation.objects.values_list("title", "record__excluded").get() == ("Terns", True)


def test_a_deleted_record_comes_back_unless_its_address_is_taken(editor, write):
    pk = write(title="Terns", body="They dive.", tags=["a, b"], record={"slug": "birds"}).record_id
    editor.save(url("delete", pk))
    assert indexed() == "" and "Terns" in editor.read(url("deleted"))
    assert "Terns" not in editor.read(admin_url("service", "deleted"))
    rival = write(title="Gulls", record={"slug": "birds"})
    assert "already has the address" in editor.save(oldest(pk))
    rival.record.delete()
    editor.save(oldest(pk))
    assert "They dive." in indexed() and Translation.objects.get().tags == ["a, b"]
