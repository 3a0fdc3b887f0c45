"""Records of both games with one value spoilt, from the API through to the page."""

import json
from random import Random

import pytest

from companion.cli import main
from companion.store import Store
from companion.table import Table
from tests import SAMPLES
from tests.companion.spoiling import spoilt
from tests.web.site import client_for


def bare(record):
    commands = [{key: value for key, value in each.items() if key != "events"} for each in record["commands"]]
    return record | {"commands": commands}


@pytest.mark.slow
@pytest.mark.parametrize("game", ["teeny", "narrative"])
@pytest.mark.parametrize("form", [bare, dict], ids=["bare", "with events"])
def test_it_is_refused_and_changes_nothing_or_it_opens_and_can_be_shown(game, form):
    random, table, statuses = Random(0), Table(Store()), set()
    client, text = client_for(table), (SAMPLES / f"{game}-record-1.json").read_text()
    for _ in range(150):
        record, before = form(json.loads(text)), table.snapshot
        record["commands"] = record["commands"][: random.randint(1, len(record["commands"]))]
        record["commands"][-1] = spoilt(record["commands"][-1], random)
        answer = client.post("/api/matches", json=record)
        statuses.add(answer.status_code)
        if answer.status_code != 201:
            assert table.snapshot is before
            continue
        for path in ("/api/table", f"/api/matches/{answer.json['id']}/record"):
            assert client.get(path).status_code == 200
    assert statuses == {201, 400, 422}


def test_a_command_that_names_nobody_is_reviewed_by_its_events(tmp_path, capsys):
    record = json.loads((SAMPLES / "teeny-record-1.json").read_text())
    record["commands"] = [
        each | {"target": "nobody"} if each["do"] == "attack" else each for each in record["commands"]
    ]
    (path := tmp_path / "record.json").write_text(json.dumps(record))
    assert main(["review", str(path)]) == 0
    assert "attacks a mini" in " ".join(capsys.readouterr().out.split())
