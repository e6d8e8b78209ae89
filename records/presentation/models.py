"""The look, the menu's items and the redirects."""

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from records.importable import Importable
from records.presentation import palettes
from records.presentation.addresses import is_target, old_address

LONGEST_ADDRESS = 600
# The parts of the home page under the person: the profile's text, and the newest records of each kind.
HOME_SECTIONS = ("profile", "news", "case-study", "publication", "service", "article", "talk", "teaching", "work")


def check_target(address: str) -> None:
    if not is_target(address):
        raise ValidationError(_("Write a path such as /en/cv/, or a whole address such as https://example.com/."))


class Look(Importable):
    """One row at most. An empty field is the default."""

    palette = models.CharField(_("colours"), max_length=20, blank=True, choices=palettes.PALETTES)
    typeface = models.CharField(_("typeface"), max_length=20, blank=True, choices=palettes.TYPEFACES)
    accent = models.CharField(_("accent colour"), max_length=7, blank=True)
    logo = models.ImageField(_("logo"), upload_to="images", max_length=500, blank=True)
    home_sections = ArrayField(models.CharField(max_length=20), verbose_name=_("home page"), default=list, blank=True)
    uncropped = models.BooleanField(_("show covers uncropped"), default=False)
    stylesheet = models.TextField(_("your own stylesheet"), blank=True)

    class Meta:
        verbose_name = verbose_name_plural = _("look")

    def __str__(self) -> str:
        return str(_("look"))

    @classmethod
    def current(cls) -> "Look":
        return cls.objects.first() or cls()

    def clean(self) -> None:
        self.accent = self.accent.lower()
        if self.accent and not palettes.COLOUR.fullmatch(self.accent):
            raise ValidationError({"accent": _("Write a colour as #1c5c49.")})
        palette = self.palette if self.palette in palettes.PALETTES else ""
        if self.accent and (ratio := palettes.accent_contrast(self.accent, palette)) < palettes.LEAST_CONTRAST:
            message = _("Links would be hard to read: the contrast is %(ratio)s, and 4.5 is needed. Try %(colour)s.")
            better = palettes.readable(self.accent, palette, dark=False)
            raise ValidationError({"accent": message % {"ratio": int(ratio * 10) / 10, "colour": better}})


class MenuItem(Importable):
    """A page with no item stands after those that have one."""

    # Below /<lang>/, as in "cv/", so that it keeps the reader's language; or else a path or a web address.
    target = models.CharField(_("leads to"), max_length=LONGEST_ADDRESS, unique=True)
    labels = models.JSONField(default=dict, blank=True, editable=False)  # by language
    position = models.PositiveIntegerField(_("position"), default=0)
    hidden = models.BooleanField(_("hidden"), default=False)

    class Meta:
        verbose_name = _("menu item")
        verbose_name_plural = _("menu")
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.target


class Redirect(Importable):
    old = models.CharField(_("old address"), max_length=LONGEST_ADDRESS, unique=True)
    new = models.CharField(_("leads to"), max_length=2000, validators=[check_target])

    class Meta:
        verbose_name = _("redirect")
        verbose_name_plural = _("redirects")
        ordering = ["old"]

    def __str__(self) -> str:
        return self.old

    def clean(self) -> None:
        self.old = self.old and old_address(self.old)
