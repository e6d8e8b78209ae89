from django.contrib import admin
from django.urls import include, path

from assistant.web import widget
from assistant.web.api import api
from assistant.web.ask_page import ask
from assistant.web.lab import lab
from config.admin_site import password_reset, two_factor_pages
from config.web.health import healthz
from content.views import search
from records.pages import urls as pages  # it also defines <lang:…>
from records.transfer.built.upload_route import upload_build

urlpatterns = [
    path("healthz", healthz),
    path("api/site", upload_build),
    path("api/", api.urls),
    path("widget.js", widget.script),
    path("<lang:lang>/widget.json", widget.panel),
    path("admin/password_reset/", include(password_reset.routes())),
    path("admin/login/code/", two_factor_pages.CodeStep.as_view(), name="sign_in_code"),
    path("admin/", admin.site.urls),
    path("<lang:lang>/search/", search),
    path("<lang:lang>/ask/", ask),
    path("<lang:lang>/lab/", lab),
    path("", include(pages)),  # last, because a free page may have any name
]
handler400 = "records.pages.error_pages.bad_request"
handler403 = "records.pages.error_pages.forbidden"
handler404 = "records.pages.error_pages.not_found"
handler500 = "records.pages.error_pages.server_error"
