from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from config.web import database_outage
from records.revision import revision


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """The site answers without Redis, the worker or the model server, but not without PostgreSQL."""
    try:
        revision()
    except OperationalError as error:
        database_outage.report(request, error)
        return HttpResponse(f"{database_outage.summary(error)}\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")
