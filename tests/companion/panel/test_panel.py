"""The menu and the welcome, over a real table."""

from contextlib import closing

import pytest

from companion.engine.screen import Screen
from companion.engine.values import Draw
from companion.games.narrative.menu import PRESETS as BATTLES
from companion.games.teeny.presets import PRESETS
from companion.games.teeny.rules.scenario import Scenario, Zones
from companion.games.teeny.rules.setup import Solo
from companion.games.teeny.scenarios import open_shelf, saved
from companion.games.teeny.warbands import SavedWarband, Veteran, Warbands
from companion.panel import MENU_SECONDS, TOAST_SECONDS, VERDICT_SECONDS
from companion.panel.notices import Hotspot, Invitation
from hardware.health import DeviceError
from tests.hardware.player import Player

INVITATION = Invitation("192.168.1.23", 8080, "K7MQ4X", "/j/K7MQ4X")


@pytest.fixture
def player():
    with closing(Player()) as player:
        yield player


@pytest.fixture
def playing(player):
    player.table.start(PRESETS[0].record())
    return player


def test_an_empty_table_says_how_to_start_and_adds_the_qr_code_once_it_has_an_address(player):
    assert player.screen == Screen("Welcome", ("OK starts a match.",))
    player.panel.invitation = INVITATION
    assert player.screen.qr == "http://192.168.1.23:8080/j/K7MQ4X"
    assert player.press("3").cues == ["refused"]


def test_on_the_hotspot_the_wifi_comes_before_the_page(player):
    player.panel.invitation = Invitation("10.42.0.1", 8080, "K7MQ4X", "/j/K7MQ4X", Hotspot("Skirmish", "cork-board"))
    assert player.screen.qr == "WIFI:T:WPA;S:Skirmish;P:cork-board;;"
    assert player.press("NEXT").screen.qr == "http://10.42.0.1:8080/j/K7MQ4X"
    assert "cork-board" in player.choose("Join the Wi-Fi").screen.lines


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.name)
def test_each_preset_can_be_started(player, preset):
    player.choose("New Teeny match", preset.name).press("OK")
    assert [player.match.setup.warband(side).minis for side in "AB"] == [
        preset.setup.warband(side).minis for side in "AB"
    ]


@pytest.mark.parametrize("battle", BATTLES, ids=lambda battle: battle.name)
def test_each_ready_battle_can_be_started_conceded_and_fought_again(player, battle):
    player.choose("Narrative battle", battle.name).press("OK")
    assert player.match.setup == battle.setup
    assert player.choose("End the match").press("OK", "OK").match.outline.winner == "B"
    assert player.choose("Rematch").press("OK").match.setup == battle.setup
    assert player.match.outline.winner is None


def test_catching_up_asks_only_whose_go_it_is(player):
    player.choose("New Teeny match", "Type the stats", "1 a side").press("OK", "2", "5", "3", "4")
    state = player.choose("Catch up").press("NEXT", "OK").match.state
    assert (state.step, state.side) == (4, "B")


def test_stats_are_typed_after_each_placement_and_a_rematch_remembers_them(player):
    player.choose("New Teeny match", "Type the stats", "1 a side").press("OK", "2", "5", "3", "4")
    first = player.table.snapshot.live.id
    assert [mini.stats for mini in player.match.state.minis.values()] == ["A2 S5", "A3 S4"]
    player.choose("Rematch").press("OK")
    assert player.table.snapshot.live.id != first
    assert [(mini.at, mini.stats) for mini in player.match.state.minis.values()] == [(None, "A2 S5"), (None, "A3 S4")]


def test_saved_warbands_are_fielded_under_their_players_names_and_a_rematch_keeps_them(player):
    warbands = Warbands(player.table.store.documents)
    for name, owner, mini in ("Wolves", "Ann", "Grik"), ("Crows", "", "Odo"):
        warbands.add(SavedWarband(name=name, player=owner, minis=(Veteran(name=mini, attack=2, speed=4),)))
    setup = player.choose("New Teeny match", "Our warbands", "Wolves", "Crows").press("OK").match.setup
    assert (player.match.outline.names, setup.mini_names()) == ({"A": "Ann", "B": "Blue"}, {"A1": "Grik", "B1": "Odo"})
    assert setup.sides.A.minis[0].veteran
    assert player.choose("Rematch").press("OK").match.setup == setup


def test_a_scenario_is_chosen_before_the_warbands_and_one_with_no_room_says_so(player):
    ledge = Scenario("Ledge", zones=Zones(("a1", "a2", "a3")))
    open_shelf(player.table.store.documents).add(saved(ledge))
    assert player.choose("New Teeny match", "Scenario: none", "Ledge", "Mirror").screen.headline == "No room"
    player.press("OK").choose("New Teeny match", "Scenario: none", "Ledge", "Quick three").press("OK")
    assert player.match.setup.scenario == ledge


def test_other_bases_can_be_chosen_and_are_then_the_usual_ones(player):
    player.choose("New Teeny match", "Bases: red, blue", "Green", "Yellow", PRESETS[0].name).press("OK")
    player.choose("New Teeny match", PRESETS[1].name).press("OK")
    assert player.match.outline.colours == {"A": "green", "B": "yellow"}
    assert player.match.outline.names == {"A": "Green", "B": "Yellow"}


def test_a_solo_match_has_the_strength_that_was_chosen(player):
    player.choose("New Teeny match", "Play alone", "Hard opponent", PRESETS[0].name).press("OK")
    assert player.match.setup.solo == Solo("B", "hard")


@pytest.mark.parametrize(
    ("ending", "winner"), [("Red concedes", "B"), ("Blue concedes", "A"), ("Agree a draw", "draw")]
)
def test_a_match_is_ended_only_after_asking_and_undo_reopens_it(playing, ending, winner):
    assert playing.choose("End the match", ending).match.outline.winner is None
    assert playing.press("OK").match.outline.winner == winner
    assert playing.press("UNDO").match.outline.winner is None


def test_with_six_buttons_the_menu_is_said_to_be_under_the_4():
    with closing(Player(six_buttons=True)) as player:
        assert player.screen.lines == ("Hold 4 starts a match.",)
        player.table.submit(player.table.start(PRESETS[0].record()).id, [Draw()])
        assert any("Hold 4" in line for line in player.screen.lines)


def test_a_stray_hold_and_an_ok_from_habit_change_nothing(playing):
    before = playing.screen
    assert playing.press("MENU", "OK").screen == before
    assert playing.match.revision == 0


def test_a_digit_in_the_menu_is_neither_a_choice_nor_a_die(playing):
    menu = playing.press("MENU").screen
    assert playing.press("2").screen == menu
    assert (playing.cues[-1], playing.match.revision) == ("refused", 0)


def test_undo_goes_back_a_step_and_a_hold_closes_the_menu(playing):
    before = playing.screen
    assert playing.choose("End the match", "Agree a draw").press("UNDO", "UNDO").selected == "End the match"
    assert playing.press("OK", "MENU").screen == before


def test_a_menu_that_is_left_open_closes(playing):
    before = playing.screen
    playing.press("MENU").clock.seconds += MENU_SECONDS
    assert playing.screen == before


def test_a_menu_about_one_match_never_ends_the_next(playing):
    playing.choose("End the match", "Red concedes")
    playing.table.start(PRESETS[1].record())
    assert playing.press("OK").match.outline.winner is None


def test_what_the_rules_refuse_is_said(playing):
    playing.choose("End the match", "Red concedes")
    playing.table.submit(playing.table.snapshot.live.id, [Draw()])
    assert playing.press("OK").screen.headline == "Not done"
    assert playing.match.outline.winner == "draw"


def test_the_qr_code_is_in_the_menu_and_so_is_the_lack_of_a_network(playing):
    assert playing.choose("Open on a phone").screen.headline == "No network"
    playing.panel.invitation = INVITATION
    assert playing.press("MENU").choose("Open on a phone").screen.qr == INVITATION.url


def test_shutting_down_asks_first_and_says_goodbye_before_it_acts():
    seen = []
    with closing(Player(power_off=lambda: seen.append(player.shown.headline))) as player:
        player.choose("Shut down")
        assert not seen
        player.press("OK")
    assert seen == ["Goodbye"]


def test_a_shutdown_that_fails_does_not_invite_unplugging():
    def refuse():
        raise DeviceError("This user may not shut the Pi down.")

    with closing(Player(power_off=refuse)) as player:
        assert player.choose("Shut down").press("OK").screen.lines == ("This user may not shut the Pi down.",)


def test_a_laptop_is_not_offered_a_shutdown(player):
    assert "Shut down" not in player.press("MENU").labels()


def test_a_notice_stays_until_a_press_which_does_nothing_else(playing):
    before = playing.screen
    playing.panel.announce(Screen("Please read"))
    playing.clock.seconds += 3600
    assert playing.screen.headline == "Please read"
    assert playing.press("OK").screen == before


def test_a_remark_keeps_the_headline_and_soon_goes(playing):
    before = playing.screen
    playing.panel.toast("The camera is back.")
    assert playing.screen == Screen(before.headline, ("The camera is back.",), layout="play")
    playing.clock.seconds += TOAST_SECONDS
    assert playing.screen == before


def test_a_remark_never_hides_what_a_phone_has_just_done(playing):
    playing.panel.toast("The camera is back.")
    playing.table.submit(playing.table.snapshot.live.id, [Draw()])
    assert (playing.screen.headline, playing.screen.lines) == ("A draw", ("Hold OK for the menu",))


@pytest.fixture
def battling(player):
    player.table.start(BATTLES[0].record())
    return player


def test_a_verdict_fills_the_screen_for_a_moment(battling):
    assert battling.press("3", "3").screen == Screen("TIE", ("Roll again",), layout="verdict", die=3)
    battling.clock.seconds += VERDICT_SECONDS
    assert battling.screen.layout == "play"


def test_a_press_during_a_verdict_counts_at_once(battling):
    assert battling.press("3", "3", "5").screen.lines[-1] == "to beat ⚄"


def test_a_die_that_does_the_same_as_the_last_gets_its_own_verdict(battling):
    assert battling.press("3", "3", "3", "3").screen.headline == "TIE"


def test_a_verdict_that_undo_uncovers_is_not_shown_again(battling):
    assert battling.press("3", "3", "5", "5", "UNDO", "UNDO").screen.layout == "play"


def test_a_refusal_is_shown_for_a_moment_each_time(battling):
    battling.press("6", "1")
    for _ in range(2):
        assert battling.press("4").screen.lines == ("No die is awaited",)
        battling.clock.seconds += TOAST_SECONDS
        assert battling.screen.lines == ("Move your units", "OK when done")


def test_five_presses_of_special_switch_the_chip_at_the_welcome_and_in_the_menu_but_never_in_play(player):
    assert player.press(*["SPECIAL"] * 4, "3", *["SPECIAL"] * 4).switches == 0
    assert player.press("SPECIAL").switches == 1
    player.table.start(PRESETS[0].record())
    assert player.press(*["SPECIAL"] * 5).switches == 1
    assert player.press("MENU", *["SPECIAL"] * 5).switches == 2


def test_a_tap_on_a_phone_is_sounded_once(playing):
    playing.table.submit(playing.table.snapshot.live.id, [Draw()])
    playing.panel.refresh()
    playing.panel.refresh()
    assert len(playing.cues) == 1
