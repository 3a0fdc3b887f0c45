"""What Teeny awaits, and each thing that one tap could do about it."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from companion.games.prompt import Choice, Die, Face, Prompt
from companion.games.teeny import events as did
from companion.games.teeny import plans
from companion.games.teeny.commands import Dash, End, Move, Place, Stand, Target, TeenyCommand
from companion.games.teeny.play import roll
from companion.games.teeny.rules import allows, tried
from companion.games.teeny.state import Mini, State
from companion.games.words import FACES, SIDES, Refusal, Roll, other
from companion.squares import SQUARES

_VERBS = {"attack": "Attack", "focus": "Focus on", "knockdown": "Knock down"}


def prompt(state: State) -> Prompt:
    match state.waiting:
        case "over":
            return Prompt(result(state), "Undo or correct if that is not how it went.")
        case "place":
            who = f"{state.name(state.side)} places a mini." if state.side else "The least fortunate side places first."
            return Prompt(headline(state), who, state.side, choices=tuple(_placements(state)))
        case "activation":
            return _activation(state)
        case "target":
            return Prompt(headline(state), "A hit. Which enemy?", state.side, choices=tuple(_hit_enemies(state)))
    die = _die(state)
    detail = f"{state.name(die.side)} rolls {die.purpose}."
    return Prompt(headline(state), detail, die.side, die, names_turn=state.waiting == "roll-off")


def headline(state: State) -> str:
    if not (state.side and state.step):
        return f"Turn {state.turn} roll-off" if state.turn else "Deployment"
    return f"Speed {state.step}: {state.name(state.side)}"


def result(state: State) -> str:
    return f"{state.name(state.winner)} wins" if state.winner in SIDES else "A draw"


def preceded(prompt: Prompt, commands: Sequence[TeenyCommand]) -> Prompt:
    """The same prompt, with these commands going before whatever is chosen."""
    choices = tuple(structs.replace(choice, commands=(*commands, *choice.commands)) for choice in prompt.choices)
    die = prompt.die and structs.replace(
        prompt.die,
        faces=tuple(structs.replace(face, commands=(*commands, *face.commands)) for face in prompt.die.faces),
    )
    return structs.replace(prompt, choices=choices, die=die)


def strikes(state: State, mini: Mini, to: str) -> Iterator[Choice]:
    """Every strike that the mini could make from a square, getting there first."""
    for kind in plans.STRIKES:
        steps = plans.approach(state, mini, to, kind)
        if steps is None or not (there := tried(state, *steps)):
            continue
        for enemy in plans.targets(there, there.minis[mini.id], kind):
            commands = (*steps, plans.strike_command(mini, kind, enemy))
            notes = [
                f"needs {plans.needs(mini, kind)}",
                "" if kind == "knockdown" else plans.save_needs(state, enemy),
                _cost(commands, besides=kind != "attack"),
            ]
            label = f"{_VERBS[kind]} {enemy.at}"
            yield Choice(kind, label, commands, mini.id, enemy.id, "; ".join(filter(None, notes)))


def walks(state: State, mini: Mini) -> Iterator[Choice]:
    """Every square that the mini could reach: by its actions and then Dashes, and by Dashes alone."""
    ways = plans.ways(state, mini)
    for kind in ("move", "dash"):
        # Each square is one step on from a nearer one, so each step is put to the rules only once.
        reached: dict[tuple[str, ...], State | None] = {(): tried(state, *plans.walk(state, mini, ()))}
        for square, way in list(ways.items())[1:]:
            if not (nearer := reached.get(way[:-1])):
                continue
            steps = plans.walk(state, mini, way, "focus" if kind == "dash" else None)
            reached[way] = tried(nearer, steps[-1])
            if reached[way] and (kind == "move" or state.activation(mini).actions > mini.down):
                verb = "Move" if any(isinstance(step, Move) for step in steps) else "Dash"
                yield Choice(kind, f"{verb} to {square}", tuple(steps), mini.id, square, _cost(steps))


def _activation(state: State) -> Prompt:
    own = tuple(choice for mini in state.may_act() for choice in _acts(state, mini))
    if not state.active:
        squares = " or ".join(mini.square for mini in state.may_act())
        return Prompt(headline(state), f"Activate {squares}.", state.side, choices=own)
    # Going on to whoever is next says clearly enough that this activation is over.
    end = End(state.actor.id)
    ended = tried(state, end)
    assert ended
    following = preceded(prompt(ended), [end])
    if state.active.struck or all(choice.kind == "end" for choice in own):
        may_dash = f" {state.actor.at} may still Dash." if len(own) > 1 else ""
        return structs.replace(following, detail=following.detail + may_dash, choices=(*following.choices, *own))
    left = ("no action", "one action", "two actions")[state.active.actions]
    return Prompt(headline(state), f"{state.actor.at} has {left} left.", state.side, choices=(*own, *following.choices))


def _acts(state: State, mini: Mini) -> Iterator[Choice]:
    yield from walks(state, mini)
    yield from strikes(state, mini, mini.square)
    stand = [Stand(mini.id)] if mini.down and tried(state, Stand(mini.id)) else []
    if stand:
        yield Choice("stand", "Stand up", (*stand,), mini.id, note="an action")
    yield Choice("end", "End activation" if state.active else "Pass", (*stand, End(mini.id)), mini.id)


def _placements(state: State) -> Iterator[Choice]:
    empty = [square for square in SQUARES if not state.on(square)]
    for side in [state.side] if state.side else SIDES:
        for mini in state.unplaced(side):
            for square in empty:
                yield Choice("place", f"Place on {square}", (Place(mini.id, square),), mini.id, square)


def _hit_enemies(state: State) -> Iterator[Choice]:
    for enemy in plans.ranked(state, state.actor):
        if allows(state, Target(enemy.id)):
            yield Choice("target", enemy.label, (Target(enemy.id),), None, enemy.id, plans.save_needs(state, enemy))


def _die(state: State) -> Die:
    assert state.side
    faces = tuple(Face(die, outcome(state, die), (Roll(die),)) for die in FACES)
    if state.waiting == "roll-off":
        return Die(state.side, "for specials and impetus", faces)
    if state.waiting == "save":
        needs = plans.lowest_save(state, state.target)
        return Die(other(state.side), f"to save {state.target.at}{of_two_saves(state)}", faces, needs)
    if state.waiting == "knockdown":
        return Die(state.side, f"to knock down {state.target.at}", faces, plans.needs(state.actor, "knockdown"))
    focus = state.activation(state.actor).focused
    needs = plans.needs(state.actor, "focus" if focus else "attack")
    return Die(state.side, f"to hit from {state.actor.at}", faces, needs, "+1 for Focus" if focus else "")


def outcome(state: State, die: int) -> str:
    """What that face of the awaited die would do, in a word or two."""
    events = roll(state, die)
    assert not isinstance(events, Refusal)
    match events:
        case [did.RolledToHit(_, hit), *_]:
            return "Hit" if hit else "Miss"
        case [did.RolledToSave(_, saved), *_]:
            return "Saved" if saved else "Slain"
        case [did.RolledKnockdown(_, felled)]:
            return "Down" if felled else "Stays up"
        case [_, did.TookImpetus(side), *_]:
            return f"{state.name(side)} has impetus"
        case [_, did.Tied(), *_]:
            return "Tie"
    return specials(die)


def of_two_saves(state: State) -> str:
    """As in ", the second of two"; empty if only one save is to be made."""
    which = state.strike and state.strike.which_save
    return f", the {which} of two" if which else ""


def specials(count: int) -> str:
    return f"{count} special{'s' * (count != 1)}"


def _cost(commands: Sequence[TeenyCommand], besides: int = 0) -> str:
    count = besides + sum(isinstance(command, Dash) for command in commands)
    return specials(count) if count else ""
