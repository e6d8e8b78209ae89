"""The admin's page for import and export."""

import hashlib
import shutil
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import IO, Any

from django import forms
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponseBase, JsonResponse, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from config.admin_site.site import Tool, site
from records.importable import fingerprint
from records.languages import language_choices
from records.models import PARTS
from records.transfer.export.collect import collect
from records.transfer.export.write import write_zip
from records.transfer.importing import import_site
from records.transfer.read.files import MB, UNPACKED_LIMIT, ZIP_LIMIT, too_large
from records.transfer.report import ImportFailed
from records.transfer.store.retire_demo import demo_records

TO_EXPORT = [f"records.change_{part}" for part in PARTS]
TO_IMPORT = [
    *(f"records.{verb}_{part}" for verb in ("add", "change", "delete") for part in PARTS),
    "records.change_privatedetails",
]


class ImportForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Zip, resume or BibTeX"),
        max_length=200,
        widget=forms.FileInput({"accept": ".zip,.json,.bib,.yml,.yaml", "aria-describedby": "transfer-limits"}),
    )
    language = forms.ChoiceField(
        label=gettext_lazy("Language of files that name none"),
        choices=lambda: [("", _("As the site's own settings say, or English")), *language_choices()],
        required=False,
    )
    remove_demo = forms.BooleanField(label=gettext_lazy("Remove the demo"), initial=True, required=False)
    prune = forms.BooleanField(label=gettext_lazy("Remove pages and languages that the file lacks"), required=False)
    undelete = forms.BooleanField(label=gettext_lazy("Bring back what was deleted in the admin"), required=False)
    use_build = forms.BooleanField(
        label=gettext_lazy("If the zip holds the site's build (public, _site or dist), let it decide what is public"),
        required=False,
    )

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        if (file.size or 0) > ZIP_LIMIT:
            raise forms.ValidationError(too_large(ZIP_LIMIT))
        return file


def _progress_key(request: HttpRequest) -> str:
    return f"transfer-progress-{request.user.pk}"


def _unticked(request: HttpRequest) -> set[str]:
    return set(request.POST.get("offered", "").split()) - set(" ".join(request.POST.getlist("ticked")).split())


def _import(request: HttpRequest, form: ImportForm) -> dict[str, Any]:
    def progress(step: str, done: int, total: int) -> None:
        label = _("Reading…") if step == "reading" else _("Saving…")
        cache.set(_progress_key(request), {"label": label, "done": done, "total": total})

    upload = form.cleaned_data["file"]
    choices = {name: form.cleaned_data[name] for name in ("remove_demo", "prune", "language", "undelete", "use_build")}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, upload.name.encode()[-200:].decode(errors="ignore"))
        with path.open("wb") as file:
            shutil.copyfileobj(upload, file)
        with path.open("rb") as written:
            digest = hashlib.file_digest(written, "sha256").hexdigest() + fingerprint(choices)
        # The ticks belong to the file and the choices that were reviewed. Any others are reviewed first.
        stale = request.POST.get("reviewed", digest) != digest
        try:
            report = import_site(
                path,
                dry_run="dry_run" in request.POST or stale,
                withheld=() if stale or "dry_run" in request.POST else _unticked(request),
                user=request.user,
                progress=progress,
                **choices,
            )
        except ImportFailed as failure:
            return {"errors": failure.errors}
        finally:
            cache.delete(_progress_key(request))
    return {"report": report, "digest": digest, "offered": [item.key for item in report.items if item.can_be_seen]}


async def _pieces(file: IO[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django would hold the whole of an ordinary iterator in memory."""
    with file:
        file.seek(0)
        while piece := file.read(MB):
            yield piece


def _download(private: bool) -> StreamingHttpResponse:
    file = tempfile.TemporaryFile()  # noqa: SIM115 closed once it is sent
    write_zip(collect(private), file)
    headers = {
        "Content-Length": str(file.tell()),
        "Content-Disposition": content_disposition_header(True, f"site-{timezone.localdate()}.zip"),
    }
    return StreamingHttpResponse(_pieces(file), content_type="application/zip", headers=headers)


def transfer(request: HttpRequest) -> HttpResponseBase:
    may_import, private = request.user.has_perms(TO_IMPORT), request.user.has_perm("records.change_privatedetails")
    if not request.user.has_perms(TO_EXPORT) or (request.method == "POST" and not may_import):
        raise PermissionDenied
    if "download" in request.GET:
        return _download(private)
    if "progress" in request.GET:
        return JsonResponse(cache.get(_progress_key(request), {}))
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    outcome = _import(request, form) if form.is_valid() else {}
    page = {
        "form": form,
        "may_import": may_import,
        "private": private,
        "has_demo": demo_records().exists(),
        "limits": {"bytes": ZIP_LIMIT, "zip": ZIP_LIMIT // MB, "unpacked": UNPACKED_LIMIT // MB},
        "too_large": too_large(ZIP_LIMIT),
    }
    return site.page(request, "transfer/page.html", _("Import and export"), **page, **outcome)


site.tools.append(Tool("records", "transfer", gettext_lazy("Import and export"), TO_EXPORT, transfer, "transfer/"))
