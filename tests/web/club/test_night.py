"""A club night in Chromium."""

import signal
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from companion.engine.values import Draw
from companion.games.teeny.rules.setup import Switches
from tests.companion.cli.program import NO_DEVICES, Program, serve_flags
from tests.web.records import duel, seat
from web import narrative

PLAYERS = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]


def make_season(phone, names):
    phone.page.locator('[name="name"]').fill("Spring")
    for number, name in enumerate(names):
        phone.page.get_by_label("Player's name").nth(number).fill(name)
    return phone


def concede(phone, loser):
    phone.press("Menu").press("Concede").press(f"{loser} concedes")


@pytest.mark.slow
def test_six_phones_play_a_round_on_three_boards_through_a_kill_and_a_restart(tmp_path, phones):
    flags = serve_flags(tmp_path, NO_DEVICES)
    with ExitStack() as stack:
        table = stack.enter_context(Program("serve", *flags))
        for name, speed in (("Hare", 4), ("Tortoise", 2)):
            table.call("/api/teeny/warbands", {"name": name, "minis": [{"name": name, "attack": 5, "speed": speed}]})
        ann = make_season(phones(table, "/seasons/new/teeny"), PLAYERS).check_usable()
        for player, warband in (("Ann", "Hare"), ("Flo", "Tortoise")):
            ann.page.get_by_label("Their warband").nth(PLAYERS.index(player)).select_option(label=warband)
        ann.press("Pair the players").sees("Round 1").check_usable()
        [key] = table.call("/api/seasons")
        bo, cy, di, ed, flo = (phones(table, f"/seasons/{key}") for _ in PLAYERS[1:])
        boards = {"Ann v Flo": (ann, flo), "Ed v Bo": (ed, bo), "Cy v Di": (cy, di)}
        for title, pair in boards.items():
            for phone in pair:
                phone.press(title).sees("Deployment", "h1")
        for square, (first, second) in zip(("a1", "b1", "c1"), boards.values(), strict=True):
            first.tap(square)
            second.sees(square, "#log").sees("3 in play")
        ed.check_usable()
        assert len({phone.page.url for pair in boards.values() for phone in pair}) == 3

        table.stop(signal.SIGKILL)
        bo.sees("Out of touch")
        flags[flags.index("--port") + 1] = table.port
        table = stack.enter_context(Program("serve", *flags))
        for square, (first, second) in zip(("a6", "b6", "c6"), boards.values(), strict=True):
            expect(second.page.locator("#offline")).to_be_hidden()
            second.tap(square)
            first.sees(square, "#log")
        bo.press("Undo")
        expect(ed.page.locator("#log")).not_to_contain_text("b6")
        cy.sees("c1", "#log").sees("c6", "#log").page.goto("/")
        cy.sees("c6", "#log")

        screen = phones(table, "/watch", size=(1280, 720)).sees("Spring", "h1")
        expect(screen.page.locator("#boards .board")).to_have_count(3)
        ann.roll(2)
        flo.sees("Flo rolls").roll(5)
        ann.sees("Ann: Hare", "h1").tap("a1", "a6").roll(6)
        flo.sees("Flo rolls to save").roll(1).sees("Ann wins", "h1")
        di.press("Use the camera and buttons")
        expect(cy.page.locator("#seats")).to_have_attribute("data-on-table", cy_id := di.page.url.rpartition("/")[2])
        assert table.call("/api/table")["match"]["id"] == cy_id
        ann.sees("Ann", "#victor")
        concede(ed, "Ed")
        di.sees("c6", "#log").press("Menu").press("Agree a draw").press("We both agree")
        ann.press("Season").sees("Round 2")
        ann.page.locator('[data-title="Ann v Cy"]').get_by_role("button", name="Enter a result").click()
        ann.press("Cy won").sees("Cy won, on paper")
        rows = ["1 Cy 1 1 0 4", "2 Ann 1 0 1 3", "2 Bo 1 0 0 3", "4 Di 0 1 0 1", "5 Ed 0 0 1 0", "5 Flo 0 0 1 0"]
        for phone in (ann, screen):
            expect(phone.page.locator(".standings tbody tr")).to_have_text(rows, use_inner_text=True)
        screen.sees("No match is in play")


def test_a_second_pairs_start_leaves_the_first_pair_alone(serve, table, phones):
    first, site = seat(table, duel()), serve(table)
    ann, cy, di = (phones(site).sees("Ann") for _ in range(3))
    cy.press("New").press("Teeny").press("Start").sees("Deployment", "h1").sees("on phones only")
    di.press("2 in play").sees("In play", "h1").check_usable().press("Red v Blue").sees("Deployment", "h1")
    ann.sees("2 in play").page.reload()
    assert ann.page.locator("[data-match]").get_attribute("data-match") == first == table.snapshot.live.id

    cy.press("Menu").press("Other boards").check_usable().press("Its watch link")
    link = cy.page.get_by_label("Link to watch", exact=True).input_value()
    watcher = phones(site, link[link.index("/j/") :], code=None).sees("Deployment", "h1")
    expect(watcher.page.locator(".bar nav a")).to_have_text(["Table", "More"])
    di.press("Menu").press("Other boards").press("Put it aside").press("Put it aside").sees("Ann")
    assert list(table.open_matches()) == [first]
    watcher.page.wait_for_url("**/library/*")


def test_house_rules_that_are_ticked_for_a_season_stay_ticked_and_reach_its_match(serve, table, phones):
    ann = make_season(phones(serve(table), "/seasons/new/teeny"), PLAYERS[:2]).press("House rules")
    ann.page.get_by_label("One Dash an activation").check()
    ann.check_usable().press("Pair the players").press("Edit").sees("Edit the season", "h1")
    expect(ann.page.locator("#house-rules :checked")).to_have_attribute("name", "dash")
    ann.page.get_by_label("A six always saves").check()
    ann.press("Save").page.locator("[data-title]").get_by_role("button").first.click()
    ann.page.wait_for_url("**/matches/*")
    assert table.snapshot.live.match.setup.switches == Switches(dash="once", six_saves=True)


def test_each_player_settles_their_own_gang_and_it_comes_to_their_next_battle(serve, table, phones):
    site = serve(table, narrative.blueprint(table))
    ann = make_season(phones(site, "/seasons/new/narrative"), PLAYERS[:3]).press("A battlefield for each round")
    for name in ("force", "scenario"):
        for number in range(3):
            ann.page.locator(f'[name="{name}"]').nth(number).select_option(index=1)
    ann.press("Pair the players").sees("A bye: Ann").press("Cy v Bo").page.wait_for_url("**/matches/*")
    table.submit(match_id := table.snapshot.live.id, [Draw()])
    cy, bo = (
        ann.press("Settle the gangs").sees("After the battle").check_usable(),
        phones(site, f"/battles/{match_id}/gangs"),
    )
    for phone, side in ((cy, "A"), (bo, "B")):
        form = phone.page.locator(f"#gang-{side}")
        form.get_by_label("Condition").first.select_option("dead")
        form.get_by_label("Experience").last.fill("2")
        form.get_by_label("A recruit").fill(f"Tawny {side}")
        form.get_by_role("button", name="Settle", exact=True).click()
        phone.sees("Settled.")
    cy.press("Back to the season").press("Ann v Cy").page.wait_for_url("**/matches/*")
    force = table.snapshot.live.match.setup.sides.B
    assert (len(force.fallen), force.units[-2].counters, force.units[-1].name) == (1, {"Experience": 2}, "Tawny A")

    bo.press("Back to the season").press("Big screen")
    bo.sees("Tawny A", "#boards").check_usable()

    cy.press("Menu").press("Season").press("Edit").check_usable()
    cy.page.get_by_label("Player's name").last.fill("Di")
    cy.page.get_by_label("Has left").nth(1).check()
    cy.press("Save").sees("Ann v Di").sees("Left", ".standings")
    bo.sees("Di", ".standings")
