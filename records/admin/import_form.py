"""The one form by which the first-run page and the import page start an import."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from records.import_jobs import job_queue
from records.import_jobs.models import ImportJob
from records.languages import language_choices
from records.models import PARTS
from records.transfer.read.files import LONE_FILES, MB, UNPACKED_LIMIT, ZIP_LIMIT, too_large
from records.transfer.store.retire_demo import demo_records

TO_IMPORT = [
    *(f"records.{verb}_{part}" for verb in ("add", "change", "delete") for part in PARTS),
    "records.change_privatedetails",
]
RECENT = 5


class ImportForm(forms.Form):
    way = forms.CharField(required=False)
    file = forms.FileField(
        label=_("File"),
        max_length=255,
        required=False,
        widget=forms.FileInput({"accept": ",".join([".zip", *LONE_FILES])}),
    )
    address = forms.URLField(
        label=_("The address of your site"),
        max_length=500,
        required=False,
        assume_scheme="https",
        widget=forms.TextInput({"dir": "ltr", "inputmode": "url", "placeholder": "example.org"}),
    )
    move = forms.BooleanField(required=False)
    language = forms.ChoiceField(
        label=_("Language of files that name none"),
        choices=lambda: [("", _("As the site's own settings say, or English")), *language_choices()],
        required=False,
    )
    remove_demo = forms.BooleanField(
        label=_("Remove the demo"),
        help_text=_("Otherwise its pages stay as drafts. What you have edited stays as a draft either way."),
        initial=True,
        required=False,
    )
    prune = forms.BooleanField(label=_("Remove pages and languages that the file lacks"), required=False)
    undelete = forms.BooleanField(label=_("Bring back what was deleted in the admin"), required=False)
    use_build = forms.BooleanField(
        label=_("If the zip holds the site's build (public, _site or dist), let it decide what is public"),
        required=False,
    )

    def __init__(self, request: HttpRequest, way: str) -> None:
        """`way` is the one that is chosen at first."""
        sent = (request.POST, request.FILES) if request.method == "POST" else ()
        super().__init__(*sent, initial={"way": way}, use_required_attribute=False)  # type: ignore[misc]
        self.user = request.user
        self.source = "address" if self.data.get("way") == "address" else "file"
        self.fields[self.source].required = True

    def clean(self) -> None:
        # A browser also sends the field of the way that is not chosen, and that one must not count.
        self.errors.pop("file" if self.source == "address" else "address", None)
        if self.source == "address" and not self.user.is_superuser:
            raise PermissionDenied
        if self.source == "file" and (file := self.cleaned_data.get("file")) and file.size > ZIP_LIMIT:
            self.add_error("file", too_large(ZIP_LIMIT))

    def submit(self) -> ImportJob | None:
        """None if the form has errors."""
        if not self.is_valid():
            return None
        names = ("remove_demo", "prune", "language", "undelete", "move" if self.source == "address" else "use_build")
        options = {name: self.cleaned_data[name] for name in names}
        try:
            return job_queue.submit(self.user, self.cleaned_data[self.source], options)
        except OSError as error:
            self.add_error("file", _("The server could not store the file: %s.") % error.strerror)
            return None

    def page(self) -> dict[str, Any]:
        """What admin/transfer/ways.html needs."""
        job_queue.expire()  # with no worker, nothing else would delete an old upload
        return {
            "form": self,
            "has_demo": demo_records().exists(),
            "limits": {"bytes": ZIP_LIMIT, "zip": ZIP_LIMIT // MB, "unpacked": UNPACKED_LIMIT // MB},
            "too_large": too_large(ZIP_LIMIT),
            "jobs": ImportJob.objects.filter(user=self.user.pk).defer("outcome", "withheld").reverse()[:RECENT],
        }
