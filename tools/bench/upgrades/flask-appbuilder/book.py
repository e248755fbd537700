"""An address book, all of whose pages Flask-AppBuilder makes. `python book.py seed | serve` runs on either release."""

import os
import sys
from importlib import import_module
from typing import Any

fab = import_module("flask_appbuilder")
sql = import_module("sqlalchemy")
orm = import_module("sqlalchemy.orm")
interface = import_module("flask_appbuilder.models.sqla.interface").SQLAInterface
Model: Any = fab.Model
ModelView: Any = fab.ModelView

app = import_module("flask").Flask(__name__)
app.config.update(
    APP_NAME="Address book",
    SECRET_KEY="only for this benchmark, on loopback",
    SQLALCHEMY_DATABASE_URI="sqlite:///" + os.environ["DATABASE"],
    SQLALCHEMY_TRACK_MODIFICATIONS=False,
)


class Circle(Model):  # type: ignore[misc]
    __tablename__ = "circle"
    id = sql.Column(sql.Integer, primary_key=True)
    name = sql.Column(sql.String(50), unique=True, nullable=False)

    def __repr__(self) -> str:
        return str(self.name)


class Contact(Model):  # type: ignore[misc]
    __tablename__ = "contact"
    id = sql.Column(sql.Integer, primary_key=True)
    name = sql.Column(sql.String(100), unique=True, nullable=False)
    city = sql.Column(sql.String(100))
    phone = sql.Column(sql.String(20))
    circle_id = sql.Column(sql.Integer, sql.ForeignKey("circle.id"), nullable=False)
    circle = orm.relationship("Circle")

    def __repr__(self) -> str:
        return str(self.name)


class ContactView(ModelView):  # type: ignore[misc]
    datamodel = interface(Contact)
    list_columns = add_columns = edit_columns = show_columns = ["name", "city", "phone", "circle"]


class CircleView(ModelView):  # type: ignore[misc]
    datamodel = interface(Circle)


def stay_on_this_host(response: Any) -> Any:
    response.headers["Content-Security-Policy"] = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
    return response


def build() -> Any:
    database = fab.SQLA(app) if hasattr(fab, "SQLA") else import_module("flask_sqlalchemy").SQLAlchemy(app)
    builder = fab.AppBuilder(app, database.session)
    Model.metadata.create_all(database.engine)
    builder.add_view(ContactView, "List Contacts", category="Contacts")
    builder.add_view(CircleView, "List Circles", category="Contacts")
    app.after_request(stay_on_this_host)
    return builder


def seed(builder: Any) -> None:
    security = builder.sm
    security.add_user("ann", "Ann", "Smith", "ann@example.com", security.find_role("Admin"), "plum-tree-9")
    for role in ["Sales", "Support", "Finance"]:
        security.add_role(role)
    for name in ["bob", "cyd", "dia"]:
        security.add_user(name, name.title(), "Smith", f"{name}@example.com", security.find_role("Sales"), "pear-tree-77")
    circles = {name: Circle(name=name) for name in ["Customers", "Suppliers", "Press"]}
    for name, city, phone, circle in [
        ("Alder Bakery", "Leeds", "555-0101", "Customers"),
        ("Birch Garage", "York", "555-0102", "Suppliers"),
        ("Cedar Times", "Bath", "555-0103", "Press"),
        ("Damson Farm", "Hull", "555-0104", "Suppliers"),
    ]:
        builder.session.add(Contact(name=name, city=city, phone=phone, circle=circles[circle]))
    builder.session.commit()


if __name__ == "__main__":
    with app.app_context():
        built = build()
        if sys.argv[1] == "seed":
            seed(built)
    if sys.argv[1] == "serve":
        app.run("127.0.0.1", int(os.environ["PORT"]))
