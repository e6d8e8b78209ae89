from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    """Django's admin, with our front page and menu."""

    default_site = "config.admin_site.site.OwnerSite"
