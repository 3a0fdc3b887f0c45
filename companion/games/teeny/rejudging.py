"""What a correction does to the open strike: it is judged again, with the dice already rolled for it."""

from companion.games.teeny import dice, play
from companion.games.teeny import events as did
from companion.games.teeny.commands import Attack, Knockdown
from companion.games.teeny.events import TeenyEvent, after
from companion.games.teeny.objections import objection
from companion.games.teeny.state import State, Strike


def rejudge_strike(before: State, corrected: State) -> list[TeenyEvent]:
    """The events that bring the open strike to where the corrected minis would have taken it."""
    if not (strike := corrected.strike):
        return []
    if strike.target and corrected.target.slain:
        return [did.StrikeDropped()]
    if _has_become_illegal(strike, before, corrected):
        return [did.StrikeWithdrawn()]
    if not strike.dice:
        return []
    hit_die = strike.dice[0]
    if not dice.hits(hit_die, corrected.actor.attack, corrected.activation(corrected.actor).focused):
        return [did.Overturned("hit", hit_die)]
    return _rejudge_saves(strike, corrected) if strike.waiting == "save" else []


def _rejudge_saves(strike: Strike, state: State) -> list[TeenyEvent]:
    target, six_saves = state.target, state.switches.six_saves
    needed = dice.saves_to_make(target.speed, target.down, six_saves)
    if not needed:
        return play.land_hit(state, target)
    for die in strike.save_dice:
        if not dice.saves(die, target.speed, six_saves):
            return [did.Overturned("save", die), *play.slay(state, target)]
    left = needed - len(strike.save_dice)
    return [] if left == strike.saves_left else [did.SavesRecounted(left)]


def _has_become_illegal(strike: Strike, before: State, corrected: State) -> bool:
    """A strike that was against the rules already is one that the players allowed, and it stands."""
    was, now = before.actor, corrected.actor
    # Players often move on before they press the save, so once a hit has landed the squares no longer matter.
    if strike.waiting == "save" and (was.attack, was.down) == (now.attack, now.down):
        return False
    return _is_legal(strike, before) and not _is_legal(strike, corrected)


def _is_legal(strike: Strike, state: State) -> bool:
    """Whether the rules would let the open strike be declared with the minis as they are in this state."""
    actor = state.actor
    if actor.slain or (strike.target and state.target.slain):
        return False
    declaration: Attack | Knockdown
    if strike.waiting == "knockdown":
        declaration = Knockdown(actor.id, state.target.id)
    else:
        declaration = Attack(actor.id, strike.target, state.activation(actor).focused)
    return objection(after(state, did.StrikeWithdrawn()), actor, declaration) is None
