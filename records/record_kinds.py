"""The kinds of record, and where each stands on the site."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Kind(models.TextChoices):
    PROFILE = "profile", _("profile")
    WORK = "work", _("work")
    EDUCATION = "education", _("education")
    PUBLICATION = "publication", _("publication")
    PROJECT = "project", _("project")
    SKILL = "skill", _("skill")
    AWARD = "award", _("award")
    CERTIFICATE = "certificate", _("certificate")
    VOLUNTEER = "volunteer", _("volunteering")
    LANGUAGE = "language", _("language")
    INTEREST = "interest", _("interest")
    REFERENCE = "reference", _("reference")
    CASE_STUDY = "case-study", _("case study")
    ARTICLE = "article", _("article")
    SERVICE = "service", _("service")
    ANSWER = "answer", _("answer")
    TALK = "talk", _("talk")
    TEACHING = "teaching", _("teaching")
    NEWS = "news", _("news item")
    PAGE = "page", _("page")


# Documents have a page and a folder of their own, and answers share the questions page. The rest is the CV.
FOLDERS: dict[str, str] = {
    Kind.CASE_STUDY: "case-studies",
    Kind.ARTICLE: "articles",
    Kind.SERVICE: "services",
    Kind.TALK: "talks",
    Kind.TEACHING: "teaching",
    Kind.NEWS: "news",
    Kind.PAGE: "pages",
}
# A publication is a CV entry, and with a slug it is a document too.
DOCUMENT_FOLDERS: dict[str, str] = {Kind.PUBLICATION: "publications", **FOLDERS}
LISTS = {kind: folder for kind, folder in DOCUMENT_FOLDERS.items() if kind != Kind.PAGE}
# These wait for a date in the future. A talk or a paper is announced before its day.
WAITING_KINDS = (Kind.CASE_STUDY, Kind.ARTICLE, Kind.SERVICE, Kind.NEWS, Kind.PAGE)
POSTS = (Kind.ARTICLE, Kind.NEWS)  # dated by when they were published
CV_KINDS = [kind for kind in Kind if kind not in FOLDERS and kind not in (Kind.PROFILE, Kind.ANSWER)]
QUESTIONS = "questions"
RESERVED_SLUGS = ("search", "ask", "lab")  # a free page stands at /<lang>/<slug>/, as these do
OCCUPATIONS = (Kind.WORK, Kind.EDUCATION, Kind.VOLUNTEER)
