import gzip
import re
from urllib.parse import urljoin

from django.templatetags.static import static

from config import folders
from config.web import static_files


def test_every_file_that_a_page_or_a_module_names_is_kept_for_a_year(client, db):
    waiting = re.findall(r'"(/static/[^"#]+)', client.get("/en/").text + client.get("/admin/login/").text)
    seen = set()
    while waiting:
        seen.add(address := waiting.pop())
        response = client.get(address, headers={"Accept-Encoding": "gzip"})
        assert (response.status_code, response["Cache-Control"]) == (200, static_files.FOR_EVER), address
        if address.endswith(".js"):
            assert response["Content-Type"].startswith("text/javascript")
            imports = re.findall(r'^import .*?"(.+)"', gzip.decompress(response.content).decode(), re.M)
            waiting += {urljoin(address, name) for name in imports} - seen
    assert {static("site/memory.js"), static("chat/blocks.js"), static("admin/css/base.css")} <= seen


def test_an_older_address_gets_todays_file_but_not_for_long(client, db):
    for address in ("/static/site/base.css", "/static/0123456789ab/site/base.css"):
        response = client.get(address)
        assert response.content == (folders.PROJECT / "static/site/base.css").read_bytes()
        assert response["Cache-Control"] == static_files.BRIEFLY
        assert client.get(address, headers={"If-None-Match": response["ETag"]}).status_code == 304
    for address in ("/static/", "/static/site/", "/static/../manage.py", static("missing.css")):
        assert client.get(address).status_code == 404


def test_the_hash_follows_the_files(tmp_path, monkeypatch):
    file = tmp_path / "a.js"
    monkeypatch.setattr(static_files, "_files", lambda: {"a.js": file})

    def version(text):
        file.write_text(text)
        return static_files.version.__wrapped__()

    assert version("one") == version("one") != version("two")
