from django.conf import settings


def mail_is_set_up() -> bool:
    """Whether the owner can be mailed."""
    return bool(settings.EMAIL_URL and settings.OWNER_EMAIL)
