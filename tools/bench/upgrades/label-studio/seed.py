"""Fills a new Label Studio. It runs in Django's shell, on either release."""

from importlib import import_module

model = import_module("django.apps").apps.get_model
ann = model("users", "User").objects.create_user("ann@example.com", "plum-tree-9", username="ann", first_name="Ann", last_name="Smith")
team = model("organizations", "Organization").create_organization(created_by=ann, title="Label Studio")
ann.active_organization = team
ann.save()
bob = model("users", "User").objects.create_user("bob@example.com", "x", username="bob", first_name="Bob", last_name="Smith")
team.add_user(bob)
config = """<View>
  <Text name="text" value="$text"/>
  <Choices name="mood" toName="text"><Choice value="Positive"/><Choice value="Negative"/><Choice value="Neutral"/></Choices>
</View>"""
for title, texts in {
    "Reviews": ["The kettle is quiet", "The lid broke", "It came on Monday"],
    "Tickets": ["My parcel is late", "Thanks for the refund"],
    "Surveys": ["The shop is tidy", "The queue was long"],
    "Letters": ["Please send a catalogue"],
}.items():
    project = model("projects", "Project").objects.create(title=title, description="Seeded", label_config=config, created_by=ann, organization=team)
    for text in texts:
        model("tasks", "Task").objects.create(project=project, data={"text": text})
