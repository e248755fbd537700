"""Oscar's own addresses, at the root."""

from importlib import import_module

urls = import_module("django.urls")
urlpatterns = [
    urls.path("i18n/", urls.include("django.conf.urls.i18n")),
    urls.path("", urls.include(import_module("django.apps").apps.get_app_config("oscar").urls[0])),
]
