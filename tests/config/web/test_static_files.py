from config.web import static_files


def test_the_hash_follows_the_files(tmp_path, monkeypatch):
    monkeypatch.setattr(static_files, "roots", lambda: [tmp_path])

    def version(text):
        (tmp_path / "a.js").write_text(text)
        return static_files.version.__wrapped__()

    assert version("one") == version("one") != version("two")
