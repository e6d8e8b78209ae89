"""Small sites, as files by name."""

import io
import json
import zipfile

from PIL import Image

from records.models import Translation

JOBS = [
    {"name": "Tidewell", "position": "Surveyor", "startDate": "2021-03"},
    {"name": "Orchard Maps", "position": "Drafter", "startDate": "2018", "endDate": "2021-02-15"},
]
JOBS_FA = [
    {"name": "تایدول", "position": "نقشه‌بردار", "startDate": "2021-03"},
    {"name": "اورچارد", "position": "رسام", "startDate": "2018"},
]
RESUME = {"basics": {"name": "Omar Vell"}, "work": JOBS}


def page(front="title: Tides", body="The tide turns twice a day."):
    return f"---\n{front}\n---\n{body}\n"


def picture(colour="red", kind="PNG"):
    Image.new("RGB", (4, 4), colour).save(file := io.BytesIO(), kind)
    return file.getvalue()


def encoded(content):
    content = json.dumps(content, ensure_ascii=False) if isinstance(content, dict | list) else content
    return content.encode() if isinstance(content, str) else content


def write_files(root, files):
    root.mkdir(exist_ok=True)
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(encoded(content))
    return root


def read_files(root):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), encoded(content), zipfile.ZIP_DEFLATED)  # undated, so always alike
    return file.getvalue()


def text(lang="en", **record):
    return Translation.objects.get(lang=lang, **{f"record__{name}": value for name, value in record.items()})


def edit(row, **fields):
    for name, value in fields.items():
        setattr(row, name, value)
    row.save()


def warned(report):
    return "\n".join(map(str, report.warnings))
