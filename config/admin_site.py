from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    """Django's admin."""
