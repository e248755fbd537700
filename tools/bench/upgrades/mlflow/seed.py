"""Fills a new database: `python seed.py URL`."""

import sys

from mlflow.tracking import MlflowClient  # type: ignore[import-not-found]

client = MlflowClient(tracking_uri=sys.argv[1], registry_uri=sys.argv[1])
for crop in ("barley", "lentils", "millet"):
    experiment = client.create_experiment(crop)
    for season in ("spring", "summer", "autumn"):
        run = client.create_run(experiment, tags={"mlflow.runName": f"{crop}-{season}"})
        client.set_terminated(run.info.run_id)
    client.create_registered_model(f"{crop}-yield")
