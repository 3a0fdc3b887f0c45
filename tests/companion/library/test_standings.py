import json

import pytest

from companion.engine.record import parse_command
from companion.engine.values import Undo
from companion.library.copies import play_on
from companion.library.imports import RecordSource, add_record
from companion.library.standings import KIND, Luck, Standings
from companion.store import Store
from companion.store.staging import erase
from companion.table import Table
from tests import SAMPLES
from tests.companion.report.matches import SKIRMISH, battle, do, rolls, shelved, skirmish


def records(tables):
    return {player.name: (player.won, player.drawn, player.lost) for player in tables.players}


def test_a_player_is_the_same_on_either_side_in_either_game_however_capitalised(table):
    shelved(table.store, skirmish("ann", "Bo", [do("draw")]))
    shelved(table.store, skirmish("Bo", "ANN"))
    shelved(table.store, skirmish("Ann", "Bo", SKIRMISH[:9]))
    table.store.matches.amend(shelved(table.store, skirmish("Ann", "Cy")), deleted=True)
    shelved(table.store, battle("Ann"))
    assert records(Standings(table.store).tables(60)) == {"Ann": (1, 1, 1), "Bo": (1, 1, 0), "Cult": (0, 0, 1)}


def test_a_colour_and_the_companion_are_not_players(table):
    shelved(table.store, skirmish("Red", "Bo"))
    solo = skirmish("Ann", "Tin man")
    solo["setup"]["solo"] = {"side": "B"}
    shelved(table.store, solo)
    tables = Standings(table.store).tables(60)
    assert records(tables) == {"Ann": (1, 0, 0), "Bo": (0, 0, 1)}
    assert [faction.name for faction in tables.factions] == ["Red", "Tin man"]


def with_names(record, **names):
    for side in record["setup"]["sides"].values():
        for mini in side["minis"]:
            mini |= names.get(mini["id"], {})
    return record


def test_a_saved_mini_keeps_its_record_through_a_new_name_and_a_new_player(table):
    veteran, odo = {"veteran": "a" * 12}, {"name": "Odo"}
    shelved(table.store, with_names(skirmish(), B1=veteran | {"name": "Pup"}, B2=odo))
    best = shelved(table.store, with_names(skirmish(), A2=veteran | {"name": "Pup"}, B2=odo))
    shelved(table.store, with_names(skirmish("Cy"), A1=veteran | {"name": "Wolf"}, B2=odo))
    wolf, odo = Standings(table.store).tables(60).minis
    assert (wolf.name, wolf.player, wolf.summary) == ("Wolf", "Cy", "3 battles, 2 kills, 1 death")
    assert (wolf.feat, wolf.feat_match) == ("Slew Odo from 3 squares away, to win the match.", best)
    assert (odo.name, odo.summary, odo.feat) == ("Odo", "3 battles, 0 kills, 3 deaths", "")


def test_luck_counts_the_dice_that_needed_a_number(table):
    shelved(table.store, skirmish())
    ann, bo = Standings(table.store).tables().players
    assert (ann.luck.dice, ann.luck.made, ann.luck.expected) == (2, 2, pytest.approx(4 / 6 + 3 / 6))
    assert (bo.luck.dice, bo.luck.made, bo.luck.expected) == (3, 0, pytest.approx(1 / 6 + 2 / 6 + 4 / 6))


def test_only_an_unusual_run_is_called_luck():
    assert [Luck(100, made, 50, 25).verdict for made in (39, 41, 59, 61)] == [
        "Unlucky",
        "Ordinary luck",
        "Ordinary luck",
        "Lucky",
    ]


def test_nothing_is_said_of_luck_until_there_are_thirty_dice():
    assert [Luck(dice, dice, dice / 2, dice / 4).verdict for dice in (29, 30)] == ["", "Lucky"]


def test_each_stat_line_has_its_kills_survivals_and_wins(table):
    shelved(table.store, skirmish())
    shelved(table.store, skirmish(commands=[*SKIRMISH[:12], do("concede", side="A")]))
    lines = Standings(table.store).tables(60).stat_lines
    assert [(line.name, line.played, line.slew, line.survived, line.won) for line in lines] == [
        ("A2 S4", 2, 2, 2, 1),
        ("A3 S3", 2, 1, 2, 1),
        ("A3 S5", 2, 0, 0, 1),
        ("A4 S2", 2, 0, 1, 1),
    ]


def test_a_backlog_is_counted_a_little_at_a_time_and_never_again(table):
    for name in "XYZ":
        shelved(table.store, skirmish(name))
    standings = Standings(table.store)
    assert [standings.tables(0).counted for _ in range(3)] == [1, 2, 3]
    assert Standings(table.store).tables(0).counted == 3


def test_a_match_that_ends_another_way_is_counted_again(table):
    match_id, standings = shelved(table.store, skirmish()), Standings(table.store)
    assert standings.tables().players[0].luck.made == 2
    game = table.submit(match_id, [Undo(), Undo()]).match.game
    table.submit(match_id, [parse_command(game, do("roll", value=1)), parse_command(game, do("draw"))])
    assert standings.tables().players[0].luck.made == 1


def test_kept_figures_are_used_and_another_releases_are_worked_out_again(table):
    match_id = shelved(table.store, skirmish())
    Standings(table.store).tables()
    kept = table.store.documents.get(KIND, match_id)
    table.store.documents.put(KIND, match_id, kept | {"luck": kept["luck"] | {"A": [9, 7, 4.5, 2.25]}})
    assert Standings(table.store).tables().players[0].luck.made == 7
    older = [json.loads((SAMPLES / f"match-figures-{number}.json").read_text()) for number in (1, 2)]
    for other in (*older, kept | {"format": 99}):
        table.store.documents.put(KIND, match_id, other | {"services": []})
        assert len(Standings(table.store).tables().stat_lines) == 4


def dice_by_player(table):
    return {player.name: player.luck.dice for player in Standings(table.store).tables(60).players}


def play(table, match_id, *commands):
    game = table.snapshot.live.match.game
    table.submit(match_id, [parse_command(game, command) for command in commands])


def test_dice_that_a_match_inherited_by_playing_on_count_once(table, pictures):
    again = play_on(table, pictures, shelved(table.store, skirmish()), 22)
    play(table, again, *rolls(6, 1))
    assert records(Standings(table.store).tables(60)) == {"Ann": (2, 0, 0), "Bo": (0, 0, 2)}
    assert dice_by_player(table) == {"Ann": 2 + 1, "Bo": 3 + 1}


def test_an_inherited_die_that_is_undone_and_rolled_again_counts(table, pictures):
    again = play_on(table, pictures, shelved(table.store, skirmish()), 23)
    play(table, again, do("undo"), *rolls(1), do("draw"))
    assert dice_by_player(table) == {"Ann": 2 + 1, "Bo": 3}


def kills_and_dice(table):
    tables = Standings(table.store).tables(60)
    return sum(line.slew for line in tables.stat_lines), sum(player.luck.dice for player in tables.players)


@pytest.mark.parametrize("source_is", ["kept", "deleted", "erased", "unfinished"])
def test_shared_kills_and_dice_count_once_whatever_becomes_of_the_source(table, pictures, source_is):
    source = copy = shelved(
        table.store, skirmish(commands=[*SKIRMISH[:15], *[do("draw")] * (source_is != "unfinished")])
    )
    for side in "ABA":
        copy = play_on(table, pictures, copy, 15)
        play(table, copy, do("concede", side=side))
    table.store.matches.amend(source, deleted=source_is in ("deleted", "erased"))
    if source_is == "erased":
        erase(table.store, source)
    assert kills_and_dice(table) == (1, 2)


def test_a_played_on_copy_shares_its_kills_on_another_table_too(table, pictures):
    source = shelved(table.store, skirmish())
    play(table, copy := play_on(table, pictures, source, 15), do("draw"))
    other = Table(Store())
    for match_id in (copy, source):
        add_record(other.store, RecordSource(lambda _, each: table.store.matches.record(each), (match_id,), 0))
    assert kills_and_dice(other) == kills_and_dice(table) == (2, 5)
