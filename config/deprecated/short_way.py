"""Questions go through Django's ordinary handler, so there is nothing left to wrap."""

from config.web.body_limit import Application

SHORT_WAY = "/api/chat"


def with_short_way(application: Application) -> Application:
    return application
