"""Editors write the site. They see no conversations, spend, messages, controls or private details."""

from typing import Any

from django.apps import AppConfig, apps
from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission, User
from django.db.models import Q
from django.db.models.signals import post_migrate
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.functional import Promise
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from records.models import PARTS

EDITORS = "Editors"
WRITTEN = (*PARTS, "menuitem", "redirect")
_VERBS = {"view": _("may see"), "add": _("may add"), "change": _("may change"), "delete": _("may delete")}
_UNLISTED = {"calibration": _("Calibration")}  # it has a panel, and no list


@receiver(post_migrate)
def keep_editors_group(app_config: AppConfig, using: str, **_: Any) -> None:
    if app_config.label == "records":
        create_permissions(app_config, verbosity=0, using=using)  # Django's own receiver has not run yet
        writing = Permission.objects.filter(content_type__app_label="records", content_type__model__in=WRITTEN)
        Group.objects.get_or_create(name=EDITORS)[0].permissions.add(*writing.exclude(codename="delete_profile"))


def _permission_label(permission: Permission) -> str:
    """Django stores a permission's name in English."""
    model, verb = permission.content_type.model_class(), permission.codename.partition("_")[0]
    if not model or verb not in _VERBS:
        return str(permission)
    return f"{capfirst(_UNLISTED.get(permission.content_type.model, model._meta.verbose_name_plural))}: {_VERBS[verb]}"


class PlainPermissions(admin.ModelAdmin):
    """Offers the permissions that mean something in this admin, in the reader's language."""

    def formfield_for_manytomany(self, db_field: Any, request: Any = None, **kwargs: Any) -> Any:
        field: Any = super().formfield_for_manytomany(db_field, request, **kwargs)
        if db_field.related_model is Permission:
            named = (model._meta for model in apps.get_models() if isinstance(model._meta.verbose_name, Promise))
            ours = (opts.model_name for opts in named if opts.app_label in ("records", "assistant"))
            shown = Q(content_type__model__in=[*ours, *_UNLISTED, "user", "group", "accessattempt"])
            held = Q(group__isnull=False) | Q(user__isnull=False)  # or saving the form would take it away
            field.queryset = Permission.objects.filter(shown | held).select_related("content_type").distinct()
            field.label_from_instance = _permission_label
        return field

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Without the rows of joining tables, which have no name but a code."""
        *_all, lacking, protected = super().get_deleted_objects(objs, request)
        return list(map(str, objs)), {self.opts.verbose_name_plural: len(objs)}, lacking, protected


admin.site.unregister([User, Group])


@admin.register(Group)
class TeamAdmin(PlainPermissions, GroupAdmin):
    pass


@admin.register(User)
class AccountAdmin(PlainPermissions, UserAdmin):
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
