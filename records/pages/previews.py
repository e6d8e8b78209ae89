"""Whoever may read a draft in the admin can see it as a page: with `?preview`, or where visitors find nothing."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from records.models import PARTS, Translation, TranslationQuerySet

PREVIEW = "preview"
previewing = ContextVar(PREVIEW, default=False)


def preview_path(path: str) -> str:
    page, mark, anchor = path.partition("#")
    return f"{page}?{PREVIEW}{mark}{anchor}"


def shown_texts() -> TranslationQuerySet:
    return Translation.objects.all() if previewing.get() else Translation.objects.public()


def reachable_texts() -> TranslationQuerySet:
    return Translation.objects.all() if previewing.get() else Translation.objects.reachable()


def _may_preview(user: Any) -> bool:
    """A page holds parts of the others, so it takes the right to read them all."""
    return user.is_staff and all(
        user.has_perm(f"records.view_{part}") or user.has_perm(f"records.change_{part}") for part in PARTS
    )


def with_preview(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def page(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not (PREVIEW in request.GET and _may_preview(request.user)):
            try:
                return view(request, *args, **kwargs)
            except Http404:
                if not _may_preview(request.user):
                    raise
        token = previewing.set(True)
        try:
            response = view(request, *args, **kwargs)
        finally:
            previewing.reset(token)
        add_never_cache_headers(response)
        return response

    return page
