import io
import json
import subprocess
import sys
from pathlib import Path
from random import Random

import msgspec
import pytest

from companion.cli import main
from companion.engine.record import imported, read_record
from tests.companion.matches import duel
from tests.companion.spoiling import spoilt

CLUMSY = Path(__file__).with_name("clumsy")
"""A simulated match by players who nudge, mistype, think again and move the wrong mini."""


@pytest.fixture
def companion(capsys):
    def run(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def saved(tmp_path):
    def save(record, name="record.json"):
        (tmp_path / name).write_bytes(msgspec.json.encode(record))
        return tmp_path / name

    return save


def watching(out, views=CLUMSY / "views.jsonl", setup=CLUMSY / "setup.json", presses=CLUMSY / "presses.csv"):
    return ["watch", views, "--setup", setup, "--presses", presses, "--out", out]


@pytest.mark.parametrize("flag", ["--out", "--trace"])
def test_watch_never_writes_over_its_recording(flag, companion, tmp_path):
    (views := tmp_path / "views.jsonl").write_bytes(recorded := (CLUMSY / "views.jsonl").read_bytes())
    status, _, said = companion(*watching(tmp_path / "out.json", views), flag, views)
    assert (status != 0, "is named twice" in said, views.read_bytes()) == (True, True, recorded)


def test_watch_follows_clumsy_players_through_every_true_position(companion, tmp_path):
    status, _, said = companion(*watching(tmp_path / "out.json"))
    match, _ = imported(read_record(tmp_path / "out.json"))
    moments = [m for m in match.moments()[1:] if type(m.entry.command).__name__ == "End" or m.state.winner]
    truth = [json.loads(line) for line in (CLUMSY / "checkpoints.jsonl").read_text().splitlines()]
    assert [{mini.id: (mini.at, mini.down) for mini in moment.state.minis.values()} for moment in moments] == [
        {name: (mini["at"], mini["down"]) for name, mini in state["minis"].items()} for state in truth
    ]
    assert (status, match.state.winner) == (0, truth[-1]["winner"])
    assert said.startswith("The match is won by")


def test_watch_closes_a_strikers_activation_when_the_recording_stops(companion, saved, tmp_path):
    (tmp_path / "views.jsonl").write_text("")
    (tmp_path / "presses.csv").write_text("seconds,button\n1,1\n")
    companion(*watching(tmp_path / "out.json", tmp_path / "views.jsonl", saved(duel()), tmp_path / "presses.csv"))
    assert [command["do"] for command in read_record(tmp_path / "out.json").commands[4:]] == ["attack", "roll", "end"]


def test_watch_leaves_an_earlier_record_alone_when_its_input_is_bad(companion, tmp_path):
    (out := tmp_path / "out.json").write_text("earlier")
    status, _, said = companion(*watching(out, views=tmp_path / "none.jsonl"))
    assert (status, said, out.read_text()) == (
        1,
        f"companion: {tmp_path}/none.jsonl: No such file or directory\n",
        "earlier",
    )


def test_watch_names_a_place_that_it_cannot_write_before_it_starts(companion, tmp_path):
    assert "cannot be written: No such file or directory" in companion(*watching(tmp_path / "no" / "out.json"))[2]
    assert "is a folder" in companion(*watching(tmp_path))[2]


def test_replay_stops_at_a_refused_command_and_names_it(companion, saved):
    record = saved(duel({"do": "end", "mini": "B1"}, {"do": "end", "mini": "A1"}))
    status, out, said = companion("replay", record, "--json")
    assert (status, json.loads(out.splitlines()[-1])) == (1, {"refused": "It is Red's go."})
    assert said == """companion: command 5, {"do": "end", "mini": "B1"}, is refused: It is Red's go.\n"""
    status, out, _ = companion("replay", record, "--json", "--keep-going")
    assert (status, json.loads(out.splitlines()[-1])["side"]) == (0, "B")


def test_a_name_cannot_steer_the_terminal(companion, saved):
    record = duel()
    record.setup["sides"]["A"]["name"] = "\x1b[2JÅsa"
    assert (
        companion("replay", saved(record))[1].splitlines()[0]
        == "   1   [2JÅsa places Red 1, Attack 2 and Speed 3, on c3."
    )


@pytest.mark.parametrize(
    ("words", "said"),
    [(["replay"], "?sa places"), (["review"], "?sa v Blue"), (["playtest", "--games", "1", "--json"], r"\u00c5sa")],
    ids=["replay", "review", "playtest"],
)
def test_a_letter_that_the_terminal_lacks_is_replaced_and_json_stays_json(saved, monkeypatch, words, said):
    record = duel()
    record.setup["sides"]["A"]["name"] = "Åsa"
    monkeypatch.setattr(sys, "stdout", terminal := io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    assert main([*words, str(saved(record))]) == 0
    assert said in terminal.buffer.getvalue().decode()


def test_replay_loads_no_camera_page_or_device_library(saved):
    check = "import sys; from companion.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", check, "replay", saved(duel())], capture_output=True, text=True)
    assert "companion.engine.match" in loaded.stdout.split()
    assert not {"cv2", "numpy", "flask", "gpiozero", "PIL"} & set(loaded.stdout.split())


@pytest.mark.parametrize("seed", range(4))
def test_a_spoilt_record_or_file_gets_one_line_and_never_a_traceback(companion, saved, tmp_path, seed):
    random, statuses = Random(seed), set()
    (tmp_path / "presses.csv").write_text("seconds,button\n1,6\n")
    (tmp_path / "views.jsonl").write_text("")
    for _ in range(40):
        record = saved(spoilt(msgspec.to_builtins(duel({"do": "attack", "mini": "A1"})), random))
        if random.random() < 0.2:
            record.write_bytes(record.read_bytes()[: random.randrange(200)] + random.randbytes(3))
        watch = watching(tmp_path / "out.json", tmp_path / "views.jsonl", record, tmp_path / "presses.csv")
        for words in (["replay", record], ["replay", record, "--json", "--keep-going"], watch):
            status, _, said = companion(*words)
            statuses.add(status)
            assert not status or (said.startswith("companion: ") and said.count("\n") == 1)
    assert statuses == {0, 1}
