"""What Teeny awaits, and each thing that one tap could do about it."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from companion.games.prompt import Choice, Die, Face, Prompt
from companion.games.teeny.rules import activations, dice
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.commands import Dash, End, Move, Place, Stand, Target, TeenyCommand
from companion.games.teeny.rules.decide import is_legal, try_commands
from companion.games.teeny.rules.play import deployment_squares, roll
from companion.games.teeny.rules.state import Mini, State
from companion.games.values import FACES, SIDES, Refusal, Roll, other

_VERBS = {"attack": "Attack", "focus": "Focus on", "knockdown": "Knock down"}
_EFFECTS = {
    did.Pushed: "Pushed",
    did.Felled: "Down",
    did.Raised: "Stood up",
    did.Swapped: "Swapped",
    did.Slain: "Slain",
}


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


def prepend_commands(prompt: Prompt, commands: Sequence[TeenyCommand]) -> Prompt:
    """Returns the prompt with these commands put before every choice and every face of its die."""
    choices = tuple(structs.replace(choice, commands=(*commands, *choice.commands)) for choice in prompt.choices)
    die = prompt.die and structs.replace(
        prompt.die,
        faces=tuple(structs.replace(face, commands=(*commands, *face.commands)) for face in prompt.die.faces),
    )
    return structs.replace(prompt, choices=choices, die=die)


def strike_choices(state: State, mini: Mini, to: str) -> Iterator[Choice]:
    """Yields every strike that the mini could make from a square, with the steps that take it there."""
    for kind in activations.strike_kinds(state):
        steps = activations.approach(state, mini, to, kind)
        if steps is None or not (there := try_commands(state, *steps)):
            continue
        for enemy in activations.legal_targets(there, there.minis[mini.id], kind):
            commands = (*steps, activations.strike_command(mini, kind, enemy))
            needs = activations.strike_needs(mini, kind, state.scenario)
            notes = [
                f"needs {needs}" if needs else "no die",
                "" if activations.special_of(state.scenario, kind) else activations.save_needs(state, enemy),
                _cost(commands, besides=kind != "attack"),
            ]
            label = f"{_VERBS.get(kind) or activations.strike_name(kind)} {enemy.at}"
            yield Choice(
                kind if kind in _VERBS else "special",
                label,
                commands,
                mini.id,
                enemy.id,
                "; ".join(filter(None, notes)),
            )


def move_choices(state: State, mini: Mini) -> Iterator[Choice]:
    """Yields a choice for each square that the mini could reach: by actions and then Dashes, or by Dashes alone."""
    ways = activations.shortest_paths(state, mini)
    for kind in ("move", "dash"):
        # Each square is one step on from a nearer one, so each step is put to the rules only once.
        reached: dict[tuple[str, ...], State | None] = {(): try_commands(state, *activations.walk(state, mini, ()))}
        for square, way in list(ways.items())[1:]:
            if not (nearer := reached.get(way[:-1])):
                continue
            steps = activations.walk(state, mini, way, "focus" if kind == "dash" else None)
            reached[way] = try_commands(nearer, steps[-1])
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
    ended = try_commands(state, end)
    assert ended
    following = prepend_commands(prompt(ended), [end])
    if state.active.struck or all(choice.kind == "end" for choice in own):
        may_dash = f" {state.actor.at} may still Dash." if len(own) > 1 else ""
        return structs.replace(following, detail=following.detail + may_dash, choices=(*following.choices, *own))
    left = ("no action", "one action", "two actions")[state.active.actions]
    return Prompt(headline(state), f"{state.actor.at} has {left} left.", state.side, choices=(*own, *following.choices))


def _acts(state: State, mini: Mini) -> Iterator[Choice]:
    yield from move_choices(state, mini)
    yield from strike_choices(state, mini, mini.square)
    stand = [Stand(mini.id)] if mini.down and try_commands(state, Stand(mini.id)) else []
    if stand:
        yield Choice("stand", "Stand up", (*stand,), mini.id, note="an action")
    yield Choice("end", "End activation" if state.active else "Pass", (*stand, End(mini.id)), mini.id)


def _placements(state: State) -> Iterator[Choice]:
    for side in [state.side] if state.side else SIDES:
        empty = deployment_squares(state, side)
        for mini in state.unplaced(side):
            for square in empty:
                yield Choice("place", f"Place on {square}", (Place(mini.id, square),), mini.id, square)


def _hit_enemies(state: State) -> Iterator[Choice]:
    for enemy in activations.rank_enemies(state, state.actor):
        if is_legal(state, Target(enemy.id)):
            yield Choice(
                "target", enemy.label, (Target(enemy.id),), None, enemy.id, activations.save_needs(state, enemy)
            )


def _die(state: State) -> Die:
    assert state.side
    faces = tuple(Face(die, outcome(state, die), (Roll(die),)) for die in FACES)
    if state.waiting == "roll-off":
        return Die(state.side, "for specials and impetus", faces)
    if state.waiting == "save":
        needs = activations.lowest_save(state, state.target)
        cover = "+1 for cover" if state.target.at in state.scenario.cover else ""
        return Die(other(state.side), f"to save {state.target.at}{of_two_saves(state)}", faces, needs, cover)
    if state.waiting == "special":
        return Die(state.side, f"for {state.special.name} on {state.target.at}", faces, dice.needs(state.special.works))
    if state.waiting == "knockdown":
        return Die(
            state.side, f"to knock down {state.target.at}", faces, activations.strike_needs(state.actor, "knockdown")
        )
    focus = state.activation(state.actor).focused
    needs = activations.strike_needs(state.actor, "focus" if focus else "attack")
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
        case [did.RolledSpecial(), *effects]:
            return _EFFECTS[type(effects[0])] if effects else "Fails"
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
