from assistant import pipeline
from assistant.models import Turn
from content.vectors.pending import embed_pending
from records.models import Translation
from records.transfer import import_site
from tests.records.transfer.sites import page, write_files

URL = "/admin/start/answers/"
RESUME = {
    "basics": {"name": "Omar Vell"},
    "work": [{"name": "Tidewell", "position": "Surveyor", "startDate": "2021-03"}],
    "skills": [{"name": "Sonar"}],
}


def once_asked(owner):
    assert any(not owner.get(f"{URL}?progress").json() for _ in range(9))
    return owner.get(URL)


def test_three_answers_follow_the_embedding_and_are_neither_logged_nor_asked_twice(owner, tmp_path, monkeypatch):
    import_site(write_files(tmp_path / "site", {"resume.json": RESUME}))
    assert "reading your site" in owner.read(URL)
    embed_pending()
    shown = once_asked(owner)
    assert len(shown.context["answers"]) == 3 and "Tidewell" in shown.text and "Sonar" in shown.text
    assert not Turn.objects.exists() and "widget.js" not in shown.text
    with monkeypatch.context() as patch:
        patch.delattr(pipeline, "ask")
        assert "Tidewell" in owner.read(URL)
    Translation.objects.filter(title="Sonar").update(draft=True)
    assert "Sonar" not in once_asked(owner).text


def test_a_site_of_prose_that_stays_where_it_is_gets_answers_and_the_snippet(owner, tmp_path):
    files = {"pages/tides.md": page("title: Tide tables", "I print tide tables for the harbour every spring.")}
    import_site(write_files(tmp_path / "site", files))
    Translation.objects.update(origin="https://ada.example/tides/")
    embed_pending()
    shown = once_asked(owner).text
    assert "for the harbour every spring" in shown and "http://testserver/widget.js" in shown


def test_the_demos_answers_are_not_passed_off_as_the_owners(owner, editor, write):
    write(title="Bread", record={"demo": True})
    assert owner.get(URL)["Location"] == "/admin/start/" and editor.get(URL).status_code == 403
