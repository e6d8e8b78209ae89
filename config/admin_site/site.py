"""The admin's frame. Each app adds its own panels to the front page and its own warnings to every page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from django.conf import settings
from django.contrib import admin
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.i18n import set_language

from config.admin_site.deleting import delete_selected
from config.admin_site.saving import SharedEditing
from config.admin_site.sign_in import CodeNeeded, PasswordForm, await_code

_MENU = (
    *("Profile", "CvEntry", "CaseStudy", "Article", "Service", "Publication", "Talk", "Teaching", "News", "Page"),
    "drafts",
    *("Answer", "Message", "MenuItem", "Look", "Redirect", "first_run", "transfer", "refresh", "UploadToken"),
    "backups",
    *("inbox", "Turn", "console", "Controls", "LanguageControls", "AllowedQuestion", "widget", "LabelledCase"),
    *("calibration", "Month", "WeeklyMail"),
    *("User", "Group"),
)
_ALWAYS_EMPTY = ("AccessLog", "AccessFailureLog")  # the settings keep neither


def _place(name: str) -> int:
    return _MENU.index(name) if name in _MENU else len(_MENU)


@dataclass(frozen=True)
class Panel:
    template: str
    order: int
    data: dict[str, Any]


@dataclass(frozen=True)
class Banner:
    level: str  # "warning" or "error"
    text: str
    url: str


@dataclass(frozen=True)
class Tool:
    """A page that belongs to no model. If `listed`, it stands in its app's menu."""

    app: str
    name: str
    title: Any
    permission: str | list[str]  # a user needs all of a list
    view: Callable[..., HttpResponseBase]  # it takes the request, and what the route captures
    route: str = ""  # under /admin/; by default "<app>/<name>/"
    listed: bool = True

    def allows(self, request: HttpRequest) -> bool:
        return request.user.has_perms([self.permission] if isinstance(self.permission, str) else self.permission)

    def __call__(self, request: HttpRequest, **captured: Any) -> HttpResponseBase:
        if not self.allows(request):
            raise PermissionDenied
        return self.view(request, **captured)


class OwnerSite(admin.AdminSite):
    site_header = site_title = "Vouchfolio"
    index_title = _("Overview")
    index_template = "admin/overview.html"
    login_form = PasswordForm

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.add_action(delete_selected)
        self.tools: list[Tool] = []
        # Each returns None for a user who may not see it.
        self.panels: list[Callable[[HttpRequest], Panel | None]] = []
        self.banners: list[Callable[[HttpRequest], Banner | None]] = []

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Every model's form saves only what its user changed, whichever app registers it."""
        own = admin_class or admin.ModelAdmin
        shared = type(own.__name__, (SharedEditing, own), {"__module__": own.__module__})
        super().register(model_or_iterable, shared, **options)

    def get_urls(self) -> list[Any]:
        tools = [
            path(tool.route or f"{tool.app}/{tool.name}/", self.admin_view(tool.__call__), name=tool.name)
            for tool in self.tools
        ]
        return [path("language/", set_language, name="language"), *tools, *super().get_urls()]

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        try:
            return super().login(request, extra_context)
        except CodeNeeded as needed:
            await_code(request, needed.user)
            return redirect(reverse("sign_in_code", query={"next": request.POST.get("next", "")}))

    def has_permission(self, request: HttpRequest) -> bool:
        # Every admin view passes here, and Django hands a list's filters to PostgreSQL, which rejects NUL.
        if "%00" in request.get_full_path():
            raise BadRequest
        return super().has_permission(request)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        banners = [banner(request) for banner in self.banners] if self.has_permission(request) else []
        return super().each_context(request) | {
            "banners": list(filter(None, banners)),
            "admin_languages": settings.LANGUAGES,
        }

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = super().get_app_list(request, app_label)
        for app in apps:
            app["models"] += [
                {"name": tool.title, "object_name": tool.name, "admin_url": reverse(f"admin:{tool.name}")}
                for tool in self.tools
                if tool.listed and tool.app == app["app_label"] and tool.allows(request)
            ]
            app["models"] = [entry for entry in app["models"] if entry["object_name"] not in _ALWAYS_EMPTY]
            app["models"].sort(key=lambda entry: _place(entry["object_name"]))
        return sorted(filter(lambda app: app["models"], apps), key=lambda app: _place(app["models"][0]["object_name"]))

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        panels = sorted(filter(None, (panel(request) for panel in self.panels)), key=lambda panel: panel.order)
        return super().index(request, {"panels": panels, **(extra_context or {})})

    def page(self, request: HttpRequest, template: str, title: object, **context: Any) -> TemplateResponse:
        """A page of our own inside the admin's frame."""
        request.current_app = self.name
        return TemplateResponse(request, f"admin/{template}", self.each_context(request) | {"title": title} | context)


site = cast(OwnerSite, admin.site)
