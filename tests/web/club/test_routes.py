"""A club's matches and seasons, as a script or a stale page would reach them."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from companion.engine.revisions import digest
from companion.store.recovery import open_store
from companion.table import Table
from tests import SAMPLES
from tests.companion.report.matches import SKIRMISH, skirmish
from tests.companion.store import stored
from tests.web.records import duel, seat
from tests.web.site import client_for
from web import backup, library, narrative


def club_client(table, pictures):
    pages = library.blueprint(table, None, pictures), narrative.blueprint(table), backup.blueprint(table)
    return client_for(table, *pages)


@pytest.fixture
def client(table, pictures):
    return club_client(table, pictures)


class Season:
    """One season, in which players and pairings go by their names."""

    def __init__(self, client, names="Ann Bo Cy Di", game="teeny", forces=(), **plan):
        self.client, forces = client, dict(forces)
        players = [{"name": name, "force": forces.get(name)} for name in names.split()]
        answer = client.post("/api/seasons", json={"name": "Spring", "game": game, "players": players, **plan})
        self.key = answer.json["key"]
        self.path = f"/api/seasons/{self.key}"

    def get(self):
        return self.client.get(self.path).json

    def id(self, name):
        return next(each["id"] for each in self.get()["plan"]["players"] if each["name"] == name)

    def pairing(self, names):
        return f"{self.path}/pairings/{'-'.join(sorted(map(self.id, names.split())))}"

    def tap(self, names):
        return self.client.post(f"{self.pairing(names)}/match")

    def enter(self, names, winner, **more):
        winner = winner if winner in ("draw", None) else self.id(winner)
        return self.client.put(f"{self.pairing(names)}/result", json={"winner": winner, **more})

    def command(self, match_id, **command):
        answer = self.client.post(f"/api/matches/{match_id}/commands", json=command)
        assert answer.status_code == 200, answer.json

    def side(self, match_id, name):
        sides = self.client.get(f"/api/matches/{match_id}").json["state"]["sides"]
        return next(side for side, each in sides.items() if each["name"] == name)

    def win(self, winner, loser):
        match_id = self.tap(f"{winner} {loser}").json["id"]
        self.command(match_id, do="concede", side=self.side(match_id, loser))
        return match_id

    def points(self):
        return {each["name"]: each["points"] for each in self.get()["standings"] if each["points"]}


def test_a_match_beside_the_tables_has_its_own_updates_and_leaves_the_tables_alone(client, table):
    first = seat(table, duel())
    before = client.get("/api/table").json
    [second] = {client.post("/api/matches?beside=key", json=duel()).json["id"] for _ in range(2)}
    third = client.post("/api/matches?beside=another", json=duel()).json["id"]
    update = client.get(f"/api/table?match={second}").json
    assert (update["match"]["id"], update["seats"]) == (second, {"on_table": first, "in_play": [first, second, third]})
    client.post(f"/api/matches/{third}/undo")
    assert client.get(f"/api/table?match={second}&seen={update['run']}-{update['serial']}").status_code == 204
    assert client.get("/api/table").json == before
    assert client.put(f"/api/matches/{second}/devices").json["in_play"] == first
    client.post(f"/api/matches/{first}/put-aside")
    client.put(f"/api/matches/{second}/devices")
    assert client.get("/api/table").json["match"]["id"] == second
    assert client.get(f"/api/table?match={first}").json["match"] is None


def test_a_rematch_from_both_phones_replaces_only_their_own_match(client, table):
    first, second = seat(table, duel()), client.post("/api/matches?beside", json=duel()).json["id"]
    path = f"/api/matches/{second}/rematch?replacing={second}&beside="
    [third] = {client.post(path + phone).json["id"] for phone in "ab"}
    assert (list(table.open_matches()), client.get(f"/matches/{second}").location) == (
        [first, third],
        f"/matches/{third}",
    )


def test_deleting_a_match_that_is_played_on_phones_asks_first(client, table):
    first, second = seat(table, duel()), client.post("/api/matches?beside", json=duel()).json["id"]
    assert client.patch(f"/library/{second}?replacing=", json={"deleted": True}).json["in_play"] == second
    client.patch(f"/library/{second}?replacing={second}", json={"deleted": True})
    assert list(table.open_matches()) == [first]


def test_a_pairing_fields_each_players_warband_in_its_rounds_scenario_and_starts_once(client, table):
    wolves = {"name": "Wolves", "player": "Somebody", "minis": [{"name": "Grik", "attack": 2, "speed": 4}]}
    key = client.post("/api/teeny/warbands", json=wolves).json["key"]
    season = Season(client, forces={"Ann": key}, scenarios=["the-well"])
    path = f"{season.pairing('Ann Di')}/match"
    with ThreadPoolExecutor(4) as pool:
        [match_id] = set(pool.map(lambda phone: phone.post(path).json["id"], [client_for(table) for _ in range(4)]))
    setup = table.open_match(match_id).match.setup
    assert (setup.name("A"), setup.name("B"), setup.scenario.name) == ("Ann", "Di", "The well")
    assert ([mini.name for mini in setup.sides.A.minis], len(setup.sides.B.minis)) == (["Grik"], 5)
    assert [each.title for each in table.store.matches.listings()] == ["Ann v Di (Spring, round 1)"]
    client.delete(f"/api/teeny/warbands/{key}")
    assert "Ann's warband has been deleted" in season.tap("Ann Bo").json["error"]


def test_the_standings_follow_undo_deletion_and_erasure(client):
    season = Season(client)
    match_id = season.win("Bo", "Ann")
    assert season.points() == {"Bo": 3}
    season.command(match_id, do="undo")
    assert season.points() == {}
    season.command(match_id, do="draw")
    for deleted, points in ((True, {}), (False, {"Ann": 1, "Bo": 1}), (True, {})):
        client.patch(f"/library/{match_id}", json={"deleted": deleted})
        assert season.points() == points
    client.delete(f"/library/{match_id}")
    assert (season.win("Ann", "Bo") != match_id, season.points()) == (True, {"Ann": 3})


def test_a_result_on_paper_is_entered_once_and_overwrites_nothing_unseen(client):
    season, unplayed = Season(client), digest(None)
    assert [season.enter("Cy Di", each, seen=unplayed).status_code for each in ("Di", "Di", "Cy")] == [204, 204, 409]
    assert (season.points(), season.tap("Cy Di").status_code) == ({"Di": 3}, 422)
    assert season.enter("Cy Di", "Ann").status_code == 422
    season.enter("Cy Di", None)
    season.win("Cy", "Di")
    assert (season.enter("Cy Di", "Di").status_code, season.points()) == (422, {"Cy": 3})


def test_a_latecomer_a_new_name_and_a_drop_out_lose_no_result(client):
    season = Season(client)
    seen = season.get()
    season.win("Ann", "Di")
    ann, bo, cy, di = seen["plan"]["players"]

    def save(*players):
        return client.put(f"{season.path}?seen={seen['seen']}", json=seen["plan"] | {"players": players})

    assert "Di has played" in save(ann, bo, cy).json["error"]
    assert "Two players are called" in save(ann, bo, cy, di, {"name": " ANN"}).json["error"]
    changed = ann | {"name": "Anna"}, bo, cy, di | {"has_left": True}, {"name": "Ed"}
    assert [save(*each).status_code for each in (changed, changed, (ann, bo, di))] == [200, 200, 409]
    assert (season.points(), len(season.get()["pairings"])) == ({"Anna": 3}, 1 + 6)


def test_a_season_is_exported_with_its_names_as_text(client):
    season = Season(client, "=Ann Bö Cy")
    match_id = season.win("Bö", "Cy")
    season.enter("=Ann Bö", "draw")

    def rows(part):
        return list(csv.reader(io.StringIO(client.get(f"{season.path}/{part}.csv").data.decode("utf-8-sig"))))[1:]

    assert list(map(" ".join, rows("standings"))) == ["1 Bö 2 1 1 0 4", "2 '=Ann 1 0 1 0 1", "3 Cy 1 0 0 1 0"]
    assert [row[:5] for row in rows("results")] == [
        ["1", "Cy", "Bö", "B", match_id],
        ["2", "'=Ann", "Cy", "", ""],
        ["3", "Bö", "'=Ann", "draw", "paper"],
    ]


def test_the_best_minis_are_those_of_this_seasons_matches(client, table):
    seat(table, skirmish("Ann", "Bo", SKIRMISH))
    season = Season(client, "Ann Bo")
    assert "The best minis" not in client.get(f"/seasons/{season.key}").text
    live = table.open_match(season.tap("Ann Bo").json["id"])
    while not live.is_over:
        prompt = live.prompt
        strikes = [each for each in prompt.choices if each.kind == "attack"]
        choice = prompt.die.faces[live.match.revision * 5 % 7 % 6] if prompt.die else (strikes or prompt.choices)[0]
        live = table.submit(live.id, choice.commands)
    page = client.get(f"/seasons/{season.key}").text
    assert "The best minis" in page and "1 battle," in page and "2 battles" not in page


@pytest.mark.parametrize("mode", ["add", "replace"])
def test_a_backup_brings_a_season_and_its_boards_to_another_table_once(mode, client, tmp_path, pictures, no_child):
    season = Season(client)
    season.win("Ann", "Bo")
    season.enter("Cy Di", "draw")
    playing = [season.tap(names).json["id"] for names in ("Ann Di", "Bo Cy")]
    with client.get("/api/backup") as answer, closing(open_store(tmp_path / "other")) as store:
        other = club_client(table := Table(store), pictures)
        for _ in range(2):
            assert other.post(f"/api/backup?mode={mode}", data=answer.data).json["warnings"] == []
        assert (other.get("/api/seasons").json, other.get(season.path).json) == ({season.key: "Spring"}, season.get())
        assert list(table.open_matches()) == playing


def test_a_watcher_reads_a_season_and_changes_nothing(serve, table, client):
    season, site = Season(client), serve(table)
    watcher = site.app.test_client()
    watcher.get(f"/j/{site.access.watch_key}")
    pages = f"/seasons/{season.key}", f"/watch/seasons/{season.key}", "/watch/boards.json", "/matches"
    assert {watcher.get(each).status_code for each in pages} == {200}
    assert (
        watcher.post(f"{season.pairing('Ann Bo')}/match").status_code == watcher.delete(season.path).status_code == 403
    )


def test_the_first_stored_season_opens_whole(client, table):
    sample = json.loads((SAMPLES / "season-1.json").read_text())
    table.store.documents.put("teeny-season", sample["id"], sample)
    season = client.get(f"/api/seasons/{sample['id']}").json
    assert (season["plan"], [each["points"] for each in season["standings"]]) == (sample["plan"], [3, 0, 0])


@pytest.mark.parametrize(
    ("game", "switches"), [("teeny", {"tie": "swap", "six_saves": True}), ("narrative", {"boon": "injuries"})]
)
def test_a_seasons_house_rules_are_those_of_its_matches(client, table, game, switches):
    client.post(f"{Season(client, game=game, switches=switches).pairing('Ann Bo')}/match")
    played = table.store.matches.load(table.snapshot.live.id).setup.switches
    assert played == type(played)(**switches)


@pytest.mark.parametrize(("switches", "cause"), [({"tie": "maybe"}, "maybe"), ({"boon": "injuries"}, "boon")])
def test_a_house_rule_that_the_game_lacks_is_refused_and_changes_nothing(client, switches, cause):
    season = Season(client)
    before = season.get()
    for send, path in ((client.post, "/api/seasons"), (client.put, season.path)):
        answer = send(path, json=before["plan"] | {"switches": switches})
        assert (answer.status_code, cause in answer.json["error"]) == (400, True)
    assert (season.get(), len(client.get("/api/seasons").json)) == (before, 1)


@pytest.fixture
def campaign(client):
    owls = {"name": "Owls", "text": "Night folk.", "units": [{"name": name} for name in ("Hoot", "Screech", "Barn")]}
    key = client.post("/api/narrative/lists", json=owls).json["key"]
    forces = dict.fromkeys(("Ann", "Bo", "Cy", "Di"), key)
    return Season(client, game="narrative", forces=forces, scenarios=["ferry"] * 3)


def fielded(season, table, names):
    """Ann's units in her pairing, which is then deleted."""
    match_id = season.tap(names).json["id"]
    force = table.open_match(match_id).match.setup.force(season.side(match_id, "Ann"))
    table.delete(match_id)
    return [(unit.name, unit.injury, unit.counters) for unit in force.units]


def test_a_gang_carries_on_as_it_was_settled_for_as_long_as_its_battle_ends_that_way(campaign, client, table):
    match_id = campaign.tap("Ann Di").json["id"]
    assert "Ann v Di is not over" in campaign.tap("Ann Bo").json["error"]
    campaign.command(match_id, do="correct", unit="A1", chit="dead", by=1)
    campaign.command(match_id, do="correct", unit="A2", chit="injury", by=2)
    campaign.command(match_id, do="draw")
    assert fielded(campaign, table, "Ann Bo") == [("Screech", 2, {}), ("Barn", 0, {})]

    path = f"/api/narrative/battles/{match_id}/gangs/A"
    fates = [{"name": "Hoot", "injury": 1}, {"name": "Screech", "condition": "dead"}]
    fates += [{"name": "Barn", "counters": {"Experience": 2}}, {"name": "Tawny"}]
    assert [client.put(path, json=fates).status_code for _ in range(2)] == [200, 200]
    assert client.put(f"{path}?seen=stale", json=fates[:1]).status_code == 409
    assert fielded(campaign, table, "Ann Bo") == [("Hoot", 1, {}), ("Barn", 0, {"Experience": 2}), ("Tawny", 0, {})]

    second = campaign.win("Ann", "Bo")
    assert "has gone on to" in client.put(path, json=fates).json["error"]
    assert fielded(campaign, table, "Ann Cy")[1] == ("Barn", 0, {"Experience": 2})
    table.delete(second)
    for command in ("undo", "undo", "draw"):
        campaign.command(match_id, do=command)
    assert fielded(campaign, table, "Ann Cy") == [("Screech", 0, {}), ("Barn", 0, {})]


@pytest.mark.parametrize(("goes_further", "holds", "listed"), [(False, 1, 2), (True, 2, 1)])
def test_adding_a_backup_keeps_both_of_two_settlings_of_a_gang_and_says_so(
    goes_further, holds, listed, campaign, client, table, tmp_path, pictures, no_child
):
    def back_up(phone):
        with phone.get("/api/backup") as answer:
            return answer.data

    def settle(phone, injury):
        path = f"/api/narrative/battles/{match_id}/gangs/{campaign.side(match_id, 'Ann')}"
        assert phone.put(path, json=[{"name": "Hoot", "injury": injury}]).status_code == 200

    campaign.command(match_id := campaign.tap("Ann Di").json["id"], do="draw")
    with closing(open_store(tmp_path / "other")) as store:
        other = club_client(Table(store), pictures)
        other.post("/api/backup", data=back_up(client))
        another_ending = [{"do": "undo"}, {"do": "correct", "unit": "A2", "chit": "dead", "by": 1}, {"do": "draw"}]
        for command in another_ending if goes_further else ():
            assert other.post(f"/api/matches/{match_id}/commands", json=command).status_code == 200
        settle(other, injury=2)
        theirs = back_up(other)
    settle(client, injury=1)

    first, second = (client.post("/api/backup", data=theirs).json["summary"] for _ in range(2))
    assert ("Both versions are kept of the settled gang “Owls”" in first, "Both" in second) == (True, False)
    assert [each["units"][0].get("injury") for each in stored(table.store, "narrative-list")] == [None, listed]
    assert fielded(campaign, table, "Ann Bo")[0] == ("Hoot", holds, {})
