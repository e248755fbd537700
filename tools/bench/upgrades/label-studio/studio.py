"""Django's manage.py for either release of Label Studio. It asks no other host, and keeps its files beside $DATABASE."""

import os
import sys
import sysconfig
from importlib import import_module

os.environ.update(
    DJANGO_SETTINGS_MODULE="studio_settings",
    DATABASE_NAME=os.environ["DATABASE"],
    BASE_DATA_DIR=os.path.dirname(os.environ["DATABASE"]),
    XDG_CONFIG_HOME=os.path.dirname(os.environ["DATABASE"]),
    SECRET_KEY="only for this benchmark, on loopback",
    LOG_LEVEL="WARNING",
    SENTRY_DSN="",
    FRONTEND_SENTRY_DSN="",
    COLLECT_ANALYTICS="0",
    collect_analytics="0",
    LATEST_VERSION_CHECK="0",
    ENABLE_CSP="0",
)
sys.path.insert(0, os.path.join(sysconfig.get_path("purelib"), "label_studio"))
import_module("django.core.management").execute_from_command_line(sys.argv)
