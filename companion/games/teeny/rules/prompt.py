"""What Teeny awaits, and each thing that one tap could do about it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import structs

from companion.engine.prompt import Choice, Die, Face, Prompt, clipped, counted, spell
from companion.engine.values import FACES, SIDES, Refusal, Roll, other
from companion.games.teeny.rules import activations, dice
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.commands import Dash, End, Move, Place, Stand, Target, TeenyCommand
from companion.games.teeny.rules.decide import is_legal, try_commands
from companion.games.teeny.rules.play import deployment_squares, roll
from companion.games.teeny.rules.state import Mini, State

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
            return Prompt(result(state), _summary(state), call=f"{result(state)}!")
        case "place":
            who = f"{_player(state)} places a mini." if state.side else "The unluckier player places first."
            return Prompt(headline(state), who, state.side, choices=tuple(_placements(state)), call=who)
        case "activation":
            return _activation(state)
        case "target":
            choices, up = tuple(_hit_enemies(state)), (state.actor.id,)
            return Prompt(headline(state), "A hit. Which enemy?", state.side, None, choices, call="On whom?", up=up)
        case "roll-off":
            die, call = _die(state), f"{_turn_call(state) if state.side == 'A' else ''}Roll, {_player(state)}."
            detail, words = f"{_player(state)} rolls {die.purpose}.", ("specials", "impetus")
            return Prompt(headline(state), detail, die.side, die, names_turn=True, call=call, terms=words)
    die = _die(state)
    detail = f"{clipped(state.name(die.side))} rolls {die.purpose}."
    terms = ("save",) if state.waiting == "save" else ()
    return Prompt(headline(state), detail, die.side, die, call=_die_call(state, die), up=(state.actor.id,), terms=terms)


def headline(state: State) -> str:
    if not (state.side and state.step):
        limit = f" of {state.scenario.turns}" if state.scenario.turns else ""
        return f"Turn {state.turn}{limit} roll-off" if state.turn else "Deployment"
    if state.waiting == "save":
        return f"Save: {clipped(state.name(other(state.side)))}"
    return f"Speed {state.step}: {_player(state)}"


def result(state: State) -> str:
    return f"{clipped(state.name(state.winner))} wins" if state.winner in SIDES else "A draw"


def _summary(state: State) -> str:
    """How the match ended."""
    turns = counted(state.turn, "turn")
    if state.winner not in SIDES:
        return f"Honours are even after {turns}."
    if state.called_off:
        return f"{clipped(state.name(other(state.winner)))} concedes."
    won, lost = state.points_of(state.winner), state.points_of(other(state.winner))
    if state.out_of_turns and won != lost:
        return f"By {counted(won, 'point')} to {lost}, after {turns}."
    return f"With {counted(len(state.on_board(state.winner)), 'mini')} left, after {turns}."


def _player(state: State) -> str:
    return clipped(state.name(state.side or "A"))


def _turn_call(state: State) -> str:
    turn = "Last turn. " if state.turn == state.scenario.turns else f"Turn {spell(state.turn)}. "
    if not any(state.points):
        return turn
    ahead = max(SIDES, key=state.points_of)
    most, fewest = state.points_of(ahead), state.points_of(other(ahead))
    return turn + (f"{most} all. " if most == fewest else f"{clipped(state.name(ahead))} leads, {most} to {fewest}. ")


def _step_call(state: State) -> str:
    """What the caller says as a Speed step comes up. It names the mini only if there is no choice."""
    minis = state.may_act()
    call = f"Speed {spell(state.step or 0)}, {_player(state)}"
    return f"{call}: {clipped(minis[0].name)}." if len(minis) == 1 else f"{call}."


def _die_call(state: State, die: Die) -> str:
    lowest = spell(next((face.value for face in die.faces if face.outcome != die.faces[0].outcome), 0))
    if state.waiting == "save":
        which = state.strike and state.strike.which_save
        return "Again." if which == "second" else f"Saves on {lowest}{', twice' if which else ''}."
    return f"{'Hits' if state.waiting == 'hit' else 'Works'} on {lowest}."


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
            label = f"{_VERBS.get(kind) or activations.strike_name(kind)} {clipped(enemy.name)}"
            note = "; ".join(filter(None, notes))
            yield Choice(kind if kind in _VERBS else "special", label, commands, mini.id, enemy.id, note)


def move_choices(state: State, mini: Mini) -> Iterator[Choice]:
    """Yields a choice for each square that the mini could reach: by actions and then Dashes, or by Dashes alone."""
    _, *ways = activations.shortest_paths(state, mini).values()
    has_actions_to_keep = state.activation(mini).actions > mini.down
    for kind in ("move", "dash") if has_actions_to_keep else ("move",):
        strike = "focus" if kind == "dash" else None  # which keeps back both actions
        for _, equally_long in groupby(ways, len):
            walks = {way[-1]: activations.walk(state, mini, way, strike) for way in equally_long}
            # A free square is refused only for lack of actions or specials, so one walk stands for all of its length.
            if not try_commands(state, *(first := next(iter(walks.values())))):
                break
            verb, cost = "Move" if any(isinstance(step, Move) for step in first) else "Dash", _cost(first)
            yield from (Choice(kind, f"{verb} to {to}", tuple(steps), mini.id, to, cost) for to, steps in walks.items())


def _activation(state: State) -> Prompt:
    own = tuple(choice for mini in state.may_act() for choice in act_choices(state, mini))
    names, up = " or ".join(clipped(mini.name) for mini in state.may_act()), tuple(mini.id for mini in state.may_act())
    usual = Prompt(headline(state), f"{names} to go.", state.side, choices=own, call=_step_call(state), up=up)
    if not state.active:
        return usual
    # Going on to whoever is next says clearly enough that this activation is over.
    end = End(state.actor.id)
    ended = try_commands(state, end)
    assert ended
    following = prepend_commands(prompt(ended), [end])
    if not ended.winner and (state.active.struck or all(choice.kind == "end" for choice in own)):
        may_dash = f" {names} may still Dash." if len(own) > 1 else ""
        return structs.replace(following, detail=following.detail + may_dash, choices=(*following.choices, *own))
    left = ("no action", "one action", "two actions")[state.active.actions]
    return structs.replace(usual, detail=f"{names} has {left} left.", choices=(*own, *following.choices))


def act_choices(state: State, mini: Mini) -> Iterator[Choice]:
    """Yields all that a mini whose go it is could do with one tap."""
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
            note = activations.save_needs(state, enemy)
            yield Choice("target", enemy.name, (Target(enemy.id),), None, enemy.id, note)


def _die(state: State) -> Die:
    assert state.side
    faces = tuple(Face(die, outcome(state, die), (Roll(die),), _face_call(state, die)) for die in FACES)
    if state.waiting == "roll-off":
        return Die(state.side, "for specials and impetus", faces)
    if state.waiting == "save":
        needs = activations.lowest_save(state, state.target)
        cover = "+1 for cover" if state.target.at in state.scenario.cover else ""
        purpose = f"to save {clipped(state.target.name)}{of_two_saves(state)}"
        return Die(other(state.side), purpose, faces, needs, cover, state.target.id)
    if state.waiting in ("knockdown", "special"):
        deed = "to knock down" if state.waiting == "knockdown" else f"for {clipped(state.special.name)} on"
        needs = dice.needs(state.special.works)
        return Die(state.side, f"{deed} {clipped(state.target.name)}", faces, needs, piece=state.target.id)
    focus = state.activation(state.actor).focused
    needs = activations.strike_needs(state.actor, "focus" if focus else "attack")
    piece = (state.strike and state.strike.target) or state.actor.id
    bonus = "+1 for Focus" if focus else ""
    return Die(state.side, f"for {clipped(state.actor.name)} to hit", faces, needs, bonus, piece)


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
    return counted(die, "special")


def _face_call(state: State, die: int) -> str:
    events = roll(state, die)
    assert not isinstance(events, Refusal)
    slain = [f"{clipped(state.minis[event.mini].name)} is slain" for event in events if isinstance(event, did.Slain)]
    if state.waiting == "hit":
        return ". ".join(["a hit" if events[0] == did.RolledToHit(die, hit=True) else "a miss", *slain])
    return slain[0] if slain else ""


def of_two_saves(state: State) -> str:
    """Says which save is awaited, as in ", the second of two"; empty if only one is to be made."""
    which = state.strike and state.strike.which_save
    return f", the {which} of two" if which else ""


def _cost(commands: Sequence[TeenyCommand], besides: int = 0) -> str:
    count = besides + sum(isinstance(command, Dash) for command in commands)
    return counted(count, "special") if count else ""
