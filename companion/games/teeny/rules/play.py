"""Placing, acting, rolling, and who is up next.

With `agreed`, the players have waived the rules, and only the impossible is refused.
"""

from companion.engine.prompt import clipped
from companion.engine.squares import NEIGHBOURS, SQUARES, square_beyond
from companion.engine.values import FACES, SIDES, Refusal, Side, Winner, other
from companion.games.teeny.rules import commands as do
from companion.games.teeny.rules import dice
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.events import TeenyEvent, apply_all
from companion.games.teeny.rules.legality import enemies_in_range, out_of_range, why_illegal
from companion.games.teeny.rules.scenario import Special
from companion.games.teeny.rules.setup import ATTACKS, SPEEDS
from companion.games.teeny.rules.state import Mini, State, Waiting

Decision = list[TeenyEvent] | Refusal

_NOT_NOW: dict[Waiting, str] = {
    "place": "There are minis still to place.",
    "roll-off": "The roll-off comes first.",
    "activation": "A mini is to act now.",
    "hit": "Roll the hit die first.",
    "target": "Say which enemy was hit first.",
    "knockdown": "Roll the Knockdown die first.",
    "special": "Roll the special's die first.",
    "save": "Roll the save first.",
    "over": "The match is over.",
}


def not_now(state: State) -> Refusal:
    return Refusal(_NOT_NOW[state.waiting])


def place(state: State, command: do.Place, agreed: bool = False) -> Decision:
    """Either side may place first; after that they alternate, on any empty square of their zones."""
    if state.waiting != "place":
        return not_now(state) if state.winner else Refusal("Deployment is over.")
    if not (mini := state.minis.get(command.mini)):
        return unknown(command.mini)
    if mini.at or mini.slain:
        return Refusal(f"{clipped(mini.name)} has already been placed.")
    if not agreed and state.side not in (None, mini.side):
        return Refusal(f"It is {state.name(other(mini.side))}'s turn to place.")
    attack, speed = mini.attack or command.attack or 0, mini.speed or command.speed or 0
    if refusal := unavailable(state, command.to) or bad_stats(attack, speed):
        return refusal
    if not agreed and state.scenario.zones and command.to not in deployment_squares(state, mini.side):
        if command.to in state.scenario.zone(mini.side):
            return Refusal(f"{state.name(other(mini.side))} needs {command.to}, or its zone would be too small.")
        return Refusal(f"{command.to} is outside {state.name(mini.side)}'s zone.")
    if command.attack not in (None, attack) or command.speed not in (None, speed):
        return Refusal(f"{clipped(mini.name)} already has Attack {mini.attack} and Speed {mini.speed}.")
    placed = did.Placed(mini.id, command.to, attack, speed)
    return [placed, *next_to_place(apply_all(state, placed), other(mini.side))]


def deployment_squares(state: State, side: Side) -> list[str]:
    """The empty squares of a side's zone, less those that the other side cannot do without.

    If corrections have filled the zone, any empty square will do.
    """
    taken = {mini.at for mini in state.minis.values()}.union(state.scenario.blocked)
    own, theirs = (set(state.scenario.zone(each)) - taken for each in (side, other(side)))
    spare = own - theirs if len(theirs) <= len(state.unplaced(other(side))) else own
    allowed = spare or own or set(SQUARES) - taken
    return [square for square in SQUARES if square in allowed]


def act(state: State, command: do.Act, agreed: bool = False) -> Decision:
    """Judges one act of an activation. The first act to name a mini activates it."""
    if state.waiting != "activation":
        return not_now(state)
    if refusal := _absent(state, command.mini) or _impossible(state, state.minis[command.mini], command):
        return refusal
    mini = state.minis[command.mini]
    if not agreed and (reason := why_illegal(state, mini, command)):
        return Refusal(reason)
    opening: list[TeenyEvent] = []
    if not state.active:
        opening = [did.Activated(mini.id)]
    elif state.active.mini != mini.id:
        opening = [did.Ended(state.active.mini), did.Activated(mini.id)]
    match command:
        case do.Move(_, to):
            return [*opening, did.Moved(mini.id, to)]
        case do.Dash(_, to):
            return [*opening, did.Dashed(mini.id, to)]
        case do.Stand():
            return [*opening, did.StoodUp(mini.id)]
        case do.Attack(_, target, focus):
            return [*opening, did.Attacked(mini.id, target, focus)]
        case do.Knockdown(_, target):
            return [*opening, did.TriedKnockdown(mini.id, target)]
        case do.UseSpecial(_, name, target):
            special = state.special_named(name)
            at_once = special.needs == 1
            tried = [*opening, did.TriedSpecial(mini.id, name, target, at_once)]
            return [*tried, *effect_of(state, mini, special, state.minis[target])] if at_once else tried
        case do.End():
            ending = [*opening, did.Ended(mini.id)]
            return [*ending, *next_to_act(apply_all(state, *ending), state.interrupted or other(mini.side))]


def name_target(state: State, command: do.Target, agreed: bool = False) -> Decision:
    if state.waiting != "target":
        return Refusal("No hit is waiting for a target.")
    if refusal := _not_an_enemy(state, state.actor, command.mini):
        return refusal
    target = state.minis[command.mini]
    # With nobody in range, the players allowed the attack itself.
    waived = agreed or not enemies_in_range(state, state.actor)
    if not waived and (reason := out_of_range(state.actor, target)):
        return Refusal(reason)
    return land_hit(state, target)


def roll(state: State, die: int) -> Decision:
    """Answers whichever die is awaited."""
    if die not in FACES:
        return Refusal("A die shows 1 to 6.")
    match state.waiting:
        case "roll-off":
            return roll_off(state, die)
        case "hit":
            return settle_die(state, dice.hits(die, state.actor.attack, state.activation(state.actor).focused), die)
        case "save":
            return settle_die(state, dice.saves(die, state.save_speed(state.target), state.switches.six_saves), die)
        case "knockdown" | "special":
            return settle_die(state, state.special.works(die), die)
        case "activation":
            return Refusal("No die is awaited: declare an attack or a Knockdown first.")
    return not_now(state)


def settle_die(state: State, succeeded: bool, die: int | None = None) -> Decision:
    """Answers a strike's die with its outcome. The die is None if nobody gave it."""
    match state.waiting:
        case "hit":
            assert state.strike
            lands = succeeded and state.strike.target
            return [did.RolledToHit(die, succeeded), *(land_hit(state, state.target) if lands else [])]
        case "save":
            return [did.RolledToSave(die, succeeded), *([] if succeeded else slay(state, state.target))]
        case "knockdown":  # its stored event holds the effect too
            return [did.RolledKnockdown(die, succeeded)]
        case "special":
            effect = effect_of(state, state.actor, state.special, state.target) if succeeded else []
            return [did.RolledSpecial(die, succeeded), *effect]
    return not_now(state)


def effect_of(state: State, mini: Mini, special: Special, target: Mini) -> list[TeenyEvent]:
    """What a special does when it works."""
    match special.effect:
        case "push":
            to = square_beyond(mini.square, target.square)
            return [did.Pushed(target.id, to) if to and not unavailable(state, to) else did.Felled(target.id)]
        case "down":
            return [did.Felled(target.id)]
        case "stand":
            return [did.Raised(target.id)]
        case "swap":
            return [did.Swapped(mini.id, target.id)]
        case "slay":
            return slay(state, target)


def roll_off_unknown(state: State, impetus: Side) -> Decision:
    if state.waiting != "roll-off":
        return not_now(state)
    settled: list[TeenyEvent] = [did.PoolsUnknown(), did.TookImpetus(impetus)]
    return [*settled, *next_to_act(apply_all(state, *settled), impetus)]


def activate_out_of_turn(state: State, mini: str) -> Decision:
    if state.waiting != "activation":
        return not_now(state)
    if state.active:
        return Refusal(f"{clipped(state.actor.name)} has not ended its activation.")
    return _absent(state, mini) or [did.WentOutOfTurn(mini)]


def unknown(mini: str) -> Refusal:
    return Refusal(f"There is no mini called {mini}.")


def unavailable(state: State, square: str) -> Refusal | None:
    """One mini to a square, and none on a blocked one."""
    if square not in NEIGHBOURS:
        return Refusal(f"{square} is not a square: they run from a1 to f6.")
    if square in state.scenario.blocked:
        return Refusal(f"{square} is blocked.")
    return Refusal(f"There is already a mini on {square}.") if state.on(square) else None


def bad_stats(attack: int, speed: int) -> Refusal | None:
    if attack not in ATTACKS:
        return Refusal(f"A mini needs an Attack from {ATTACKS[0]} to {ATTACKS[-1]}.")
    if speed not in SPEEDS:
        return Refusal(f"A mini needs a Speed from {SPEEDS[0]} to {SPEEDS[-1]}.")
    return None


def land_hit(state: State, target: Mini) -> list[TeenyEvent]:
    saves = dice.saves_to_make(state.save_speed(target), target.down, state.switches.six_saves)
    return [did.Struck(target.id, saves), *([] if saves else slay(state, target))]


def slay(state: State, mini: Mini) -> list[TeenyEvent]:
    return [did.Slain(mini.id), *victory(apply_all(state, did.Slain(mini.id)))]


def _impossible(state: State, mini: Mini, command: do.Act) -> Refusal | None:
    match command:
        case do.Move(_, to) | do.Dash(_, to):
            return unavailable(state, to)
        case do.Stand() if not mini.down:
            return Refusal(f"{clipped(mini.name)} is already standing.")
        case do.Attack(_, str(target)) | do.Knockdown(_, target):
            return _not_an_enemy(state, mini, target)
        case do.UseSpecial(_, name, target):
            if not (special := state.scenario.special(name)):
                return Refusal(f"This match has no special called {name}.")
            return (_not_an_enemy if special.target == "enemy" else _not_a_friend)(state, mini, target)
    return None


def _absent(state: State, mini: str) -> Refusal | None:
    if mini not in state.minis:
        return unknown(mini)
    return None if state.minis[mini].at else Refusal(f"{clipped(state.minis[mini].name)} has been slain.")


def _not_an_enemy(state: State, mini: Mini, target: str) -> Refusal | None:
    if refusal := _absent(state, target):
        return refusal
    friend = state.minis[target]
    return Refusal(f"{clipped(friend.name)} is on the same side.") if friend.side == mini.side else None


def _not_a_friend(state: State, mini: Mini, target: str) -> Refusal | None:
    if refusal := _absent(state, target):
        return refusal
    if target == mini.id:
        return Refusal(f"{clipped(mini.name)} cannot be its own target.")
    enemy = state.minis[target]
    return Refusal(f"{clipped(enemy.name)} is not a friend.") if enemy.side != mini.side else None


def next_to_place(state: State, preferred: Side) -> list[TeenyEvent]:
    """The sides alternate, and the one with minis left over places the rest."""
    side = next((side for side in (preferred, other(preferred)) if state.unplaced(side)), None)
    return [did.Awaited(side)] if side else _next_turn(state)


def roll_off(state: State, die: int) -> list[TeenyEvent]:
    """A's die, then B's. The lower has impetus, and each side's own die is its specials."""
    if state.side == "A":
        return [did.RolledOff("A", die), did.Awaited("B")]
    rolled = did.RolledOff("B", die)
    impetus: Side
    if die != state.specials["A"]:
        impetus = "B" if die < state.specials["A"] else "A"
    elif state.switches.tie == "swap":
        impetus = other(state.impetus) if state.impetus else state.first or "A"
    else:
        return [rolled, did.Tied(), did.Awaited("A")]
    return [rolled, did.TookImpetus(impetus), *next_to_act(apply_all(state, rolled, did.TookImpetus(impetus)), impetus)]


def next_to_act(state: State, preferred: Side) -> list[TeenyEvent]:
    """Fastest first. Within a step the sides alternate, and each new step opens with the impetus side."""
    if (step := _fastest_step(state)) is None:
        return _end_turn(state)
    side = preferred if step == state.step else state.impetus or preferred
    return [did.Awaited(side if state.ready(side, step) else other(side), step)]


def due_to_act(state: State) -> did.Awaited | None:
    """Whose go it is by the minis alone: the side that has had fewer goes in the step, or else the impetus side."""
    if (step := _fastest_step(state)) is None:
        return None
    gone = [mini.side for mini in state.minis.values() if mini.acted and mini.speed == step]
    ready = [side for side in SIDES if state.ready(side, step)]
    return did.Awaited(min(ready, key=lambda side: (gone.count(side), side != state.impetus)), step)


def turn_order(state: State) -> list[Mini]:
    """The living minis in the order of their goes this turn. Team-mates of one Speed go in warband order."""

    def rank(mini: Mini) -> tuple[int, int, bool]:
        peers = [each for each in state.on_board(mini.side) if each.speed == mini.speed]
        return -mini.speed, peers.index(mini), mini.side != state.impetus

    return sorted((mini for mini in state.minis.values() if mini.at), key=rank)


def victory(state: State) -> list[TeenyEvent]:
    """The last side with a mini wins at once."""
    alive = state.surviving_sides()
    return [] if len(alive) == len(SIDES) else [did.Won(alive[0] if alive else "draw")]


def leader(state: State) -> Winner:
    """Who wins when the turns run out: the side with more points, or else with more minis."""
    a, b = ((state.points_of(side), len(state.on_board(side))) for side in SIDES)
    return "draw" if a == b else "A" if a > b else "B"


def _end_turn(state: State) -> list[TeenyEvent]:
    scored: list[TeenyEvent] = [did.Scored(side, held) for side in SIDES if (held := state.objectives_held(side))]
    if state.turn != state.scenario.turns:
        return [*scored, *_next_turn(state)]
    return [*scored, did.TurnsRanOut(), did.Won(leader(apply_all(state, *scored)))]


def _fastest_step(state: State) -> int | None:
    return max((mini.speed for mini in state.minis.values() if mini.at and not mini.acted), default=None)


def _next_turn(state: State) -> list[TeenyEvent]:
    return [did.TurnBegan(state.turn + 1), did.Awaited("A")]
