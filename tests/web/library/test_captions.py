import io
import json
from contextlib import closing
from zipfile import ZipFile

import pytest
from PIL import Image

from companion.cli import main
from companion.engine.revisions import digest
from companion.library.captions import KIND, read_captions, write_caption
from companion.store.recovery import open_store
from tests import SAMPLES
from tests.companion.report.matches import battle, shelved, skirmish


@pytest.fixture
def match_id(table):
    return shelved(table.store, battle())


@pytest.fixture
def put(client, match_id):
    return lambda turn, text, seen="": client.put(
        f"/library/{match_id}/captions/{turn}", json={"text": text, "seen": digest(seen)}
    )


def test_two_phones_may_write_different_captions_but_not_over_each_other(put, table, match_id):
    sent = [put(0, "Dawn"), put(1, "Dusk"), put(1, "Dusk"), put(1, "Noon")]
    assert [each.status_code for each in sent] == [200, 200, 200, 409]
    assert read_captions(table.store.documents, match_id) == {0: "Dawn", 1: "Dusk"}
    assert put(1, " ", seen="Dusk").json == {"text": "", "revision": digest("")}
    assert read_captions(table.store.documents, match_id) == {0: "Dawn"}


def test_a_caption_that_cannot_be_kept_is_refused(put, table, match_id):
    assert [put(2, "Later").status_code, put(1, "n" * 2001).status_code] == [404, 400]
    table.store.documents.put(KIND, match_id, {"format": 2})
    assert "newer release" in put(1, "Dusk").json["error"]


@pytest.mark.usefixtures("no_child")
def test_the_introduction_replaces_the_reports_own_and_leaves_the_captions_alone(client, put, table, match_id):
    path = f"/library/{match_id}/introduction"
    assert b"Watch met Cult. Watch fielded Ash" in client.get(f"/library/{match_id}/export.report.html").data
    sent = [client.put(path, json={"text": text, "seen": digest("")}) for text in ("Rain.", "Rain.", "Sun.")]
    assert [each.status_code for each in (*sent, put(1, "Dusk"))] == [200, 200, 409, 200]
    page = client.get(f"/library/{match_id}/export.report.html").text
    assert (">Rain.<" in page, ">Dusk<" in page, "Watch met Cult" in page) == (True, True, False)


def test_the_first_stored_form_is_read(table, match_id):
    table.store.documents.put(KIND, match_id, json.loads((SAMPLES / "captions-1.json").read_text("utf-8")))
    assert read_captions(table.store.documents, match_id)[2] == "Two lines:\nthe end of Bo."


@pytest.mark.usefixtures("no_child")
def test_the_markdown_report_has_the_captions_and_the_cameras_pictures(client, put, pictures, table, match_id):
    put(1, "*Dusk*\n# falls")
    pictures.put(match_id, 1, jpeg := b"\xff\xd8 \xff\xd9")
    with client.get(f"/library/{match_id}/export.report.zip") as response, ZipFile(io.BytesIO(response.data)) as zipped:
        assert "(turn-1.jpg)\n\n*\\*Dusk\\**\n\n*\\# falls*\n" in zipped.read("report.md").decode()
        assert zipped.read("turn-1.jpg") == jpeg


@pytest.mark.parametrize("kind", ["png", "gif"])
def test_the_card_and_the_replay_are_served(client, match_id, kind):
    with client.get(f"/library/{match_id}/export.{kind}") as response:
        assert Image.open(io.BytesIO(response.data)).get_format_mimetype() == response.mimetype == f"image/{kind}"


def test_captions_come_back_from_a_backup(tmp_path):
    with closing(open_store(tmp_path / "old")) as store:
        write_caption(store, match_id := shelved(store, skirmish()), 1, "Dusk")
    assert main(["backup", str(tmp_path / "backup.zip"), "--data", str(tmp_path / "old")]) == 0
    assert main(["restore", str(tmp_path / "backup.zip"), "--data", str(tmp_path / "new")]) == 0
    with closing(open_store(tmp_path / "new")) as store:
        assert read_captions(store.documents, match_id) == {1: "Dusk"}
