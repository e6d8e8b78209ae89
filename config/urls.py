from django.contrib import admin
from django.urls import include, path

from assistant.web.api import api
from assistant.web.lab import lab
from config.web.health import healthz
from content.views import search
from records.admin.transfer_page import transfer

urlpatterns = [
    path("healthz", healthz),
    path("api/", api.urls),
    path("admin/transfer/", admin.site.admin_view(transfer), name="transfer"),
    path("admin/", admin.site.urls),
    path("", include("records.pages.urls")),  # it also defines <lang:…>
    path("<lang:lang>/search/", search),
    path("<lang:lang>/lab/", lab),
]
handler404 = "records.pages.error_pages.not_found"
handler500 = "records.pages.error_pages.server_error"
