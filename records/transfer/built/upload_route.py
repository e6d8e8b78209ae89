"""`POST /api/site`: a site's own CI sends its new build as a zip."""

import shutil
import tempfile
from io import BytesIO
from pathlib import Path
from typing import Any

from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from records.transfer.importing import MostPagesLost, import_site
from records.transfer.report import ImportFailed
from records.upload_tokens import UploadToken, token_in


def _problem(status: int, code: str, detail: str) -> JsonResponse:
    return JsonResponse({"code": code, "detail": detail}, status=status, json_dumps_params={"ensure_ascii": False})


def _wrong_token() -> JsonResponse:
    response = _problem(401, "wrong-token", "The token is missing, wrong or revoked. Nothing was imported.")
    response["WWW-Authenticate"] = "Bearer"
    return response


def refusal_of(authorization: str) -> JsonResponse | None:
    """config/web/body_limit.py asks this before it lets the body in."""
    return None if token_in(authorization) else _wrong_token()


@csrf_exempt  # it uses no cookie
@require_POST
def upload_build(request: HttpRequest) -> JsonResponse:
    if not (token := token_in(request.headers.get("Authorization", ""))):
        return _wrong_token()
    sent: Any = request  # the zip itself, or a form that holds it
    if request.content_type == "multipart/form-data":
        sent = next(iter(request.FILES.values()), BytesIO())
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "site.zip")).open("wb") as file:
            shutil.copyfileobj(sent, file)
        try:
            report = import_site(path, published_at=token.published_at)
        except MostPagesLost as failure:
            return _problem(409, "pages-lost", str(failure))
        except ImportFailed as failure:
            return _problem(422, "invalid", str(failure))
    UploadToken.objects.filter(pk=token.pk).update(last_used=timezone.now())
    changes = {name: getattr(report, name) for name in ("added", "updated", "removed")}
    return JsonResponse({**changes, "unchanged": len(report.unchanged), "warnings": list(map(str, report.warnings))})
