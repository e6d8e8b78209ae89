from django.apps import apps as registry
from django.contrib.admin import apps, site
from django.utils.translation import gettext_lazy as _


class AdminConfig(apps.AdminConfig):
    """Django's admin, with our front page and menu."""

    default_site = "config.admin_site.site.OwnerSite"

    def ready(self) -> None:
        super().ready()
        # django-otp's own pages would show the keys and codes, and remove them with no code asked.
        site.unregister([registry.get_model(name) for name in ("otp_totp.TOTPDevice", "otp_static.StaticDevice")])
        for label, name in {"auth": _("People"), "axes": _("Failed sign-ins")}.items():
            registry.get_app_config(label).verbose_name = name
