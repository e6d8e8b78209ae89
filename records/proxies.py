"""One name for each part of the site, so that the admin can list it and give permissions for it."""

from django.utils.translation import gettext_lazy as _

from records.models import Record


class Profile(Record):
    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = _("profile")


class CvEntry(Record):
    class Meta:
        proxy = True
        verbose_name = _("CV entry")
        verbose_name_plural = _("CV entries")


class CaseStudy(Record):
    class Meta:
        proxy = True
        verbose_name = _("case study")
        verbose_name_plural = _("case studies")


class Article(Record):
    class Meta:
        proxy = True
        verbose_name = _("article")
        verbose_name_plural = _("articles")


class Service(Record):
    class Meta:
        proxy = True
        verbose_name = _("service")
        verbose_name_plural = _("services")
