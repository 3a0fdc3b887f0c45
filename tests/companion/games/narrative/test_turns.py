"""The gambit, the order of phases, movement, the environment and the end."""

import pytest

from tests.companion.games.narrative.battles import BOON, battle, crunch, melee, movement, trait


def parts_of_a_turn(fight):
    parts = []
    while fight.state["phase"] != "gambit":
        parts.append(f"{fight.state['side']} {fight.state['phase']}")
        fight.done()
    return ", ".join(parts)


def test_the_declarer_acts_first_in_every_phase_and_the_other_takes_a_token():
    fight = battle().do("gambit", side="B", take="token")
    assert fight.tokens == (1, 0)
    assert parts_of_a_turn(fight) == "B movement, A movement, B special, A special, B battle, A battle"
    assert (fight.state["turn"], fight.state["side"]) == (2, None)


def test_the_environment_switch_adds_a_phase():
    assert parts_of_a_turn(movement(switches={"environment": True})).endswith("B battle, A environment, B environment")


@pytest.mark.parametrize(("take", "right", "wrong"), [("boon", "Bo", "Ash"), ("flaw", "Ash", "Bo")])
def test_a_gambits_boon_goes_to_the_other_side_and_its_flaw_to_the_declarer_even_if_dead(take, right, wrong):
    fight = battle().give(right, dead=True)
    fight.refuses("gambit", "must go to a unit of", side="A", take=take, unit=wrong, name="Omen")
    fight.refuses("gambit", "what it is called", side="A", take=take, unit=right)
    fight.do("gambit", side="A", take=take, unit=right, name="Omen")
    assert [(each.name, each.kind) for each in fight[right].traits] == [("Omen", take)]
    assert fight.tokens == (0, 0)


@pytest.mark.parametrize(("dice", "first"), [((4, 3), "A"), ((3, 4), "B")])
def test_the_higher_unmodified_die_goes_first_and_nobody_is_compensated(dice, first):
    fight = battle(A=[crunch("special", -3)]).give("Ash", injury=3).roll(dice[0])
    assert (fight.state["waiting"], fight.state["side"]) == ("roll", None)
    fight.refuses("gambit", "must roll", side="A", take="token").roll(dice[1])
    assert (fight.state["side"], fight.tokens) == (first, (0, 0))


def test_a_tie_reopens_the_gambit():
    fight = battle().roll(3, 3)
    assert (fight.state["phase"], fight.state["waiting"]) == ("gambit", "choice")
    assert fight.refuses("done", "settle the gambit").do("gambit", side="B", take="token").state["side"] == "B"


@pytest.mark.parametrize("value", [0, 7, -1])
def test_a_die_shows_one_to_six(value):
    battle().refuses("roll", "1 to 6", value=value)


def test_a_move_is_carried_out_by_done():
    fight = movement().do("move", unit="Ash", to="gate")
    assert fight["Ash"].area == "yard"
    assert fight.refuses("move", "no move left", unit="Ash", to="crypt").done()["Ash"].area == "gate"


def test_moves_that_are_refused():
    fight = movement().give("Asp", maimed=True).give("Bex", dead=True).put("Bo", "gate")
    fight.refuses("move", "already", unit="Ash", to="yard").refuses("move", "no area", unit="Ash", to="moon")
    fight.refuses("move", "maimed", unit="Asp", to="gate").refuses("move", "not theirs", unit="Bo", to="yard")
    fight.refuses("move", "no unit", unit="Zed", to="gate").refuses("engage", "no enemy", unit="Ash", target="Asp")
    fight.refuses("engage", "dead", unit="Ash", target="Bex").refuses("engage", "must reach", unit="Ash", target="Bo")
    fight.until("special").refuses("move", "movement phase", unit="Ash", to="gate")


def test_melee_is_mutual_and_several_may_engage_one():
    fight = movement().do("engage", unit="Asp", target="Bo").do("engage", unit="Ash", target="Bo").done()
    assert (fight["Bo"].engaged, fight["Ash"].engaged) == (("Ash", "Asp"), ("Bo",))


@pytest.mark.parametrize(
    ("verb", "where", "left"), [("move", {"to": "gate"}, ()), ("engage", {"target": "Bo"}, ("Bo",))]
)
def test_a_move_first_breaks_all_the_movers_links(verb, where, left):
    fight = movement().link("Ash", "Bo").link("Ash", "Bex").do(verb, unit="Ash", **where).done()
    assert (fight["Ash"].engaged, fight["Bex"].engaged) == (left, ())


def test_a_slowed_unit_stays_pays_its_own_side_and_may_act_where_it_is():
    fight = movement().link("Ash", "Bo").refuses("slow", "no declared move", unit="Ash")
    fight.do("move", unit="Ash", to="gate").do("slow", unit="Ash", reason="The gate is barred")
    assert "slowed: The gate is barred." in fight.told
    fight.refuses("slow", "already", unit="Ash").until("battle").attack()
    assert (fight["Ash"].area, fight.chits("Ash"), fight.tokens) == ("yard", {"slowed": True}, (1, 0))


def test_a_slowed_move_arrives_as_the_next_movement_phase_opens_and_the_unit_moves_again():
    fight = movement().do("move", unit="Ash", to="gate").do("slow", unit="Ash").until("movement")
    assert (fight["Ash"].area, fight.chits("Ash")) == ("gate", {})
    assert fight.do("move", unit="Ash", to="crypt").done()["Ash"].area == "crypt"


def test_slowed_moves_arrive_in_the_order_declared_whichever_side_is_then_first():
    fight = movement().do("move", unit="Ash", to="gate").do("slow", unit="Ash").done()
    fight.do("engage", unit="Bo", target="Ash").do("slow", unit="Bo").until("gambit", None).roll(1, 6)
    assert "Bo does not make its move: Ash is gone." in fight.told
    assert (fight["Bo"].engaged, fight.chits("Bo")) == ((), {})


@pytest.mark.parametrize(("who", "chit"), [("Ash", "maimed"), ("Bo", "dead")])
def test_an_arrival_is_dropped_and_breaks_no_link(who, chit):
    fight = movement().link("Ash", "Bex").do("engage", unit="Ash", target="Bo").do("slow", unit="Ash")
    fight.give(who, **{chit: True}).until("movement")
    assert (fight["Ash"].engaged, fight["Ash"].slowed) == (("Bex",), False)


def test_a_second_move_starts_where_the_first_ends():
    fight = movement(Ash=[crunch("moves")]).put("Bo", "gate").do("move", unit="Ash", to="gate")
    fight.refuses("engage", "must reach", unit="Ash", target="Bex").do("engage", unit="Ash", target="Bo")
    assert fight.refuses("move", "no move left", unit="Ash", to="crypt").done()["Bo"].engaged == ("Ash",)


def test_slowing_holds_back_both_moves_for_one_token():
    fight = movement(Ash=[crunch("moves", 2)]).do("move", unit="Ash", to="gate").do("move", unit="Ash", to="crypt")
    fight.do("slow", unit="Ash").refuses("move", "stays where it is", unit="Ash", to="yard")
    assert (fight.done()["Ash"].area, fight.tokens, fight.until("movement")["Ash"].area) == ("yard", (1, 0), "crypt")


def test_a_unit_with_no_moves_stays():
    movement(Ash=[crunch("moves", -1)]).refuses("move", "no move left", unit="Ash", to="gate")


@pytest.mark.parametrize(("by", "gain"), [(1, 2), (-1, 0), (-3, 0)])
def test_slowed_gain(by, gain):
    fight = movement(Ash=[crunch("slowed-gain", by)]).do("move", unit="Ash", to="gate").do("slow", unit="Ash")
    assert fight.tokens == (gain, 0)


REGIONS = [{"id": "yard", "region": "town"}, {"id": "gate", "region": "town"}, {"id": "crypt", "region": "hill"}]


def test_on_a_large_map_entering_a_region_takes_a_move_of_its_own():
    fight = movement(areas=REGIONS, switches={"map": "large"}).do("move", unit="Asp", to="gate")
    fight.refuses("move", "a move of its own", unit="Ash", to="crypt").do("move", unit="Ash", to="hill")
    fight.until("movement").refuses("move", "a move of its own", unit="Ash", to="yard")
    assert fight.do("move", unit="Ash", to="crypt").done()["Ash"].area == "crypt"


def test_on_a_small_map_regions_do_not_count():
    movement(areas=REGIONS).refuses("move", "no area", unit="Ash", to="hill").do("move", unit="Ash", to="crypt")


def test_each_side_may_buy_one_turf_crunch():
    fight = battle(tokens=(2, 0), switches={"environment": True}).until("battle")
    fight.refuses("turf", "environment phase", area="yard", trait=BOON).until("environment")
    fight.refuses("turf", "no area", area="moon", trait=BOON).do("turf", area="yard", trait=BOON)
    fight.refuses("turf", "once", area="gate", trait=BOON).done()
    fight.refuses("turf", "costs 1 token", area="gate", trait=trait("flaw"))
    assert (fight.tokens, [each["name"] for each in fight.state["areas"][0]["traits"]]) == ((1, 0), ["Oath"])


def test_the_end_is_offered_when_a_side_has_nobody_able_but_is_for_the_players_to_declare():
    fight = melee().give("Bex", maimed=True)
    assert not fight.offered("finish")
    fight.attack().roll(6)
    assert ([each.label for each in fight.offered("finish")], fight.state["winner"]) == (["End it: Watch wins"], None)
    fight.do("finish", winner="B").refuses("done", "over").refuses("draw", "over")
    assert (fight.state["waiting"], fight.state["winner"]) == ("over", "B")


@pytest.mark.parametrize(("verb", "fields", "winner"), [("concede", {"side": "A"}, "B"), ("draw", {}, "draw")])
def test_conceding_and_drawing_are_open_even_while_a_die_is_awaited(verb, fields, winner):
    assert melee().attack().do(verb, **fields).state["winner"] == winner
