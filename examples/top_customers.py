"""Scores a segment over REST and prints its best customers.

Usage: TOKEN=... python3 top_customers.py http://127.0.0.1:8080 SEGMENT MODEL
"""

import json
import os
import sys
import time
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

server, segment, model = sys.argv[1:]


def api(path: str, body: dict[str, str] | None = None) -> Any:
    """Sends a GET, or a POST if there is a body."""
    request = Request(
        f"{server}/api/{path}",
        data=None if body is None else json.dumps(body).encode(),
        headers={"Authorization": f"Bearer {os.environ['TOKEN']}", "Content-Type": "application/json"},
    )
    try:
        with urlopen(request) as response:
            return json.load(response)
    except HTTPError as error:
        sys.exit(json.load(error)["detail"])


run = api("runs", {"segment": segment, "model": model})
while run["status"] in ("queued", "running"):
    time.sleep(1)
    run = api(f"runs/{run['run']}")
if run["status"] != "succeeded":
    sys.exit(run.get("error", run["status"]))

for customer in api(f"runs/{run['run']}/scores?limit=10")["scores"]:
    print(customer["rank"], customer["key"], customer["score"])
