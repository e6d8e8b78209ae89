"""Editors write the site. They see no conversations, spend, messages, controls or private details."""

from typing import Any

from django.apps import AppConfig
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission, User
from django.db.models.signals import post_migrate
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from records.models import PARTS

EDITORS = "Editors"
WRITTEN = (*PARTS, "menuitem", "redirect")


@receiver(post_migrate)
def keep_editors_group(app_config: AppConfig, using: str, **_: Any) -> None:
    if app_config.label == "records":
        create_permissions(app_config, verbosity=0, using=using)  # Django's own receiver has not run yet
        writing = Permission.objects.filter(content_type__app_label="records", content_type__model__in=WRITTEN)
        Group.objects.get_or_create(name=EDITORS)[0].permissions.add(*writing.exclude(codename="delete_profile"))


admin.site.unregister(User)


@admin.register(User)
class AccountAdmin(UserAdmin):
    """Visitors have no accounts, so a new account is an editor's."""

    add_fieldsets = [
        (
            None,
            {
                "fields": ["username", "password1", "password2"],
                "description": _("A new user is an editor, who can write but cannot read conversations or spend."),
            },
        )
    ]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff |= not change
        super().save_model(request, obj, form, change)
        if not change:
            obj.groups.add(*Group.objects.filter(name=EDITORS))
