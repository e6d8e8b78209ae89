"""The admin page of a model that has one row, which the first save creates."""

from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst


class OneRowAdmin(admin.ModelAdmin):
    change_form_template = "admin/one_row.html"
    saved_message: Any

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        return self.model.objects.first() or self.model(pk=1)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {"title": capfirst(self.opts.verbose_name), "subtitle": None, "show_save_and_continue": False}
        return self.change_view(request, "1", extra_context=context)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        messages.success(request, self.saved_message)
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")
