import csv
import json
import re
from zipfile import ZipFile

import pytest
from PIL import Image

from companion.cli import main
from tests.companion.report.matches import SKIRMISH, TRICKY, battle, do, skirmish

DRAWN = ("--report", "report.zip", "--result-card", "card.png", "--replay", "replay.gif")


@pytest.fixture
def review(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(record, *flags):
        (tmp_path / "match.json").write_text(json.dumps(record))
        status = main(["review", "match.json", *flags])
        return status, *capsys.readouterr()

    return run


def dice_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_summary_says_who_won_where_it_turned_and_what_was_better(review):
    status, out, err = review(skirmish())
    assert (status, err) == (0, "")
    assert out.startswith("Ann v Bo\nAnn won, 2 turns")
    assert re.search(r"Where it turned\n-+\n +-  Turn 1\. \w+ [a-z]+", out)
    assert re.search(r"−\d+  Turn 1, Bo: a \w+ mistake.*\n +Better: With Blue 1", out)


def test_json_has_exact_odds_and_a_chance_for_every_moment(review):
    found = json.loads(review(skirmish(), "--json")[1])
    hit = next(roll for roll in found["rolls"] if roll["depth"] == 10)
    assert (hit["value"], hit["needs"], hit["outcome"], hit["odds"]) == (5, "3+", "Hit", {"Miss": "1/3", "Hit": "2/3"})
    assert (found["format"], found["winner"], found["names"]) == (1, "A", {"A": "Ann", "B": "Bo"})
    assert len(found["judgement"]["chances"]) == len(SKIRMISH) + 1


def test_the_csv_has_a_row_for_each_die(review, tmp_path):
    review(skirmish("Zoë"), "--csv", "dice.csv")
    dice = dice_in(tmp_path / "dice.csv")
    assert [die["die"] for die in dice] == list("235211461")
    hit = dice[2]
    assert (hit["player"], hit["outcome"], hit["faces_of_6"], hit["chance"]) == ("Zoë", "Hit", "4", "0.6667")
    assert float(hit["luck"]) > 0


def test_a_battle_report_has_its_story_narration_ledger_and_fates(review, tmp_path):
    review(battle(), "--markdown", "report.md")
    report = (tmp_path / "report.md").read_text()
    for line in ("### Turn 1", "> The gate groans.", "| Briar | Killed by Ash in turn 1 | 0 |", "| Ash | Unhurt | 1 |"):
        assert f"\n{line}\n" in report
    assert re.search(r"\| 1 \| .+ \| \+1 \| 3 \|", report)
    assert "Watch's orders. Hold the gate." in report


@pytest.mark.parametrize(
    "record", [skirmish(TRICKY, "b;=1+1", title=f"\n# {TRICKY}", note=TRICKY), battle(TRICKY, f"x\n\n# {TRICKY}")]
)
def test_names_and_narration_stay_text_everywhere(review, tmp_path, record):
    _, out, _ = review(record, "--csv", "a.csv", "--markdown", "a.md", "--html", "a.html")
    markdown, html = (tmp_path / "a.md").read_text(), (tmp_path / "a.html").read_text()
    assert "<img src=x" in out
    assert "\x1b" not in out + markdown
    assert r"\<img src=x" in markdown
    assert not re.search(r"(?<!\\)[<\[]|\)\|", markdown)
    assert len(re.findall(r"^(> )?# ", markdown, re.MULTILINE)) == 1
    assert "&lt;img src=x" in html
    assert "<img" not in html
    assert html.count("</script>") == html.count("<script")
    cells = [piece for die in dice_in(tmp_path / "a.csv") for cell in die.values() for piece in cell.split(";")]
    assert any(cell.startswith("'=<img") for cell in cells)
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]


@pytest.mark.parametrize("record", [skirmish(TRICKY, title=TRICKY), battle(TRICKY, TRICKY)])
def test_a_report_a_card_and_a_replay_are_written_and_names_stay_text_in_them(review, tmp_path, record):
    review(record, *DRAWN)
    review(record, "--report", "report.html")
    with ZipFile(tmp_path / "report.zip") as archive:
        text = archive.read("report.md").decode()
        pictures = re.findall(r"^!\[[^\n]*\]\(([^()]+)\)$", text, re.MULTILINE)
        assert sorted([*pictures, "report.md"]) == sorted(archive.namelist())
    assert not re.search(r"(?<![\\!])[<\[]", text)
    html = (tmp_path / "report.html").read_text()
    assert ("<script" in html, "<img src=x" in html, "&lt;img src=x" in html) == (False, False, True)
    assert html.count('<img src="data:image/png') == len(pictures) > 2
    with Image.open(tmp_path / "card.png") as card, Image.open(tmp_path / "replay.gif") as replay:
        assert (card.size, replay.is_animated) == ((1200, 630), True)


@pytest.mark.parametrize("commands", [[], SKIRMISH[:1], SKIRMISH[:10], [do("concede", side="A")]])
def test_a_match_that_hardly_began_is_reviewed_too(review, commands):
    status, out, _ = review(
        skirmish(commands=commands), "--html", "a.html", "--markdown", "a.md", "--csv", "a.csv", *DRAWN
    )
    assert (status, out.splitlines()[0]) == (0, "Ann v Bo")


@pytest.mark.parametrize(
    ("record", "flags", "cause"),
    [
        (skirmish(), ["--html", "match.json"], "named twice"),
        (skirmish(), ["--csv", "out", "--markdown", "./out"], "named twice"),
        (skirmish(), ["--csv", "nowhere/a.csv"], "no folder nowhere"),
        (skirmish(commands=[do("end", mini="A1")]), [], "Command 1"),
        (skirmish(format=2), [], "newer release"),
    ],
)
def test_trouble_is_one_line_and_writes_nothing(review, tmp_path, record, flags, cause):
    status, out, err = review(record, *flags)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err
    assert [path.name for path in tmp_path.iterdir()] == ["match.json"]
    assert json.loads((tmp_path / "match.json").read_text()) == record
