"""Fills a new shop. It runs in Django's shell, on either release."""

from importlib import import_module

model = import_module("django.apps").apps.get_model
users = model("auth", "User").objects
users.create_superuser("ann", "ann@example.com", "plum-tree-9")
for name in ["bob", "cyd", "dia"]:
    users.create_user(name, f"{name}@example.com", "x", first_name=name.title(), last_name="Smith")
for name in ["Kitchen", "Garden", "Office"]:
    model("catalogue", "Category").add_root(name=name)
for name in ["North Depot", "South Depot", "East Depot"]:
    model("partner", "Partner").objects.create(name=name)
goods = model("catalogue", "ProductClass").objects.create(name="Goods")
partner = model("partner", "Partner").objects.create(name="Main Store")
for number, title in enumerate(["Teapot", "Trowel", "Stapler", "Lantern"], 1):
    product = model("catalogue", "Product").objects.create(title=title, upc=f"100{number}", product_class=goods)
    product.categories.add(model("catalogue", "Category").objects.get(name="Kitchen"))
    record = model("partner", "StockRecord")(product=product, partner=partner, partner_sku=f"SKU-{number}", num_in_stock=10 * number)
    setattr(record, "price" if hasattr(record, "price") else "price_excl_tax", 5 + number)
    record.save()
