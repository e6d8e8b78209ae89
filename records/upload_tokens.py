"""A token lets the CI of a site that stays where it is send in each new build."""

import hashlib
import secrets

from django.db import models
from django.utils.translation import gettext_lazy as _

PREFIX = "vf_"  # so that a leaked one can be recognised


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class UploadToken(models.Model):
    name = models.CharField(_("name"), max_length=100)
    # Fixed here, so that whoever holds the token cannot point the citations at another site.
    published_at = models.URLField(_("the site’s address"), max_length=500)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    made = models.DateTimeField(_("made"), auto_now_add=True)
    last_used = models.DateTimeField(_("last used"), null=True, editable=False)

    class Meta:
        verbose_name = _("upload token")
        verbose_name_plural = _("upload tokens")

    def __str__(self) -> str:
        return self.name

    def new_secret(self) -> str:
        """Only its hash is kept."""
        secret = PREFIX + secrets.token_urlsafe(32)
        self.digest = _digest(secret)
        return secret


def token_in(authorization: str) -> UploadToken | None:
    """By an Authorization header."""
    scheme, _space, secret = authorization.strip().partition(" ")
    return UploadToken.objects.filter(digest=_digest(secret.strip())).first() if scheme.lower() == "bearer" else None
