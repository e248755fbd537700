"""Fills a new site. It runs in Django's shell, on either release."""

from importlib import import_module

apps = import_module("django.apps").apps
users = apps.get_model("auth", "User").objects
users.create_superuser("ann", "ann@example.com", "plum-tree-9")
page_type = apps.get_model("home", "HomePage")
home = page_type.objects.get()
for title in ["Opening hours", "Prices", "Team"]:
    home.add_child(instance=page_type(title=title, slug=title.lower().replace(" ", "-"))).save_revision().publish()
for name in ["bo", "cy", "di"]:
    users.create_user(name, f"{name}@example.com", "x", first_name=name.title(), last_name="Smith")
for path in ["/old-shop", "/old-blog", "/old-news"]:
    apps.get_model("wagtailredirects", "Redirect").objects.create(old_path=path, redirect_link="https://example.com/")
