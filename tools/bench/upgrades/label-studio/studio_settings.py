"""Label Studio's own settings, with a policy that keeps its pages on this host."""

from importlib import import_module
from typing import Any, Callable

# The version check runs while the second module loads, and reads the settings as far as they have got.
base: Any = import_module("core.settings.base")
base.LATEST_VERSION_CHECK = False
globals().update({name: value for name, value in vars(base).items() if name.isupper()})
SECRET_KEY = "only for this benchmark, on loopback"
own = import_module("core.settings.label_studio")
globals().update({name: value for name, value in vars(own).items() if name.isupper()})
MIDDLEWARE = ["studio_settings.stay_on_this_host", *own.MIDDLEWARE]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def stay_on_this_host(answer: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def with_policy(request: Any) -> Any:
        # The server would fetch these tips from GitHub.
        if request.path.startswith("/heidi-tips"):
            return import_module("django.http").HttpResponseNotFound()
        response = answer(request)
        response["Content-Security-Policy"] = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
        return response

    return with_policy
