"""Where upload tokens are made and revoked."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from config.admin_site.site import site
from records.admin import fields
from records.admin.import_form import TO_IMPORT
from records.pages.layout import absolute
from records.transfer import field_parsers
from records.upload_tokens import UploadToken


class TokenForm(forms.ModelForm):
    published_at = fields.ParsedField(field_parsers.site_address, label=_("The site’s address"), max_length=500)

    class Meta:
        model = UploadToken
        fields = ["name", "published_at"]


@admin.register(UploadToken)
class UploadTokenAdmin(admin.ModelAdmin):
    """Deleting a token revokes it."""

    form = TokenForm
    list_display = ["name", "published_at", "made", "last_used"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and request.user.has_perms(TO_IMPORT)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.secret = obj.new_secret()
        obj.save()

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        """A page and not a message, which Django would keep in a cookie."""
        context = {"opts": self.opts, "secret": obj.secret, "route": absolute(request, "/api/site")}
        return site.page(request, "records/token.html", obj.name, **context)
