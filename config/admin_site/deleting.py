"""The lists' action for deleting. Django's own puts a list's name after a number: "deleted 3 menu"."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin import actions
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _


@admin.action(permissions=["delete"], description=_("Delete the selected"))
def delete_selected(model_admin: admin.ModelAdmin, request: HttpRequest, chosen: QuerySet[Any]) -> Any:
    # Django asks first, and says what is protected or not the user's to delete.
    if not request.POST.get("post") or any(model_admin.get_deleted_objects(chosen, request)[2:]):
        return actions.delete_selected(model_admin, request, chosen)
    if count := len(chosen):
        model_admin.log_deletions(request, chosen)
        model_admin.delete_queryset(request, chosen)
        messages.success(request, _("Deleted: %d.") % count)
    return None
