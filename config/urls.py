from django.contrib import admin
from django.urls import path

from assistant.api import api
from config.health import healthz

urlpatterns = [
    path("healthz", healthz),
    path("api/", api.urls),
    path("admin/", admin.site.urls),
]
