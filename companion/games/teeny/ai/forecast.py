"""The static evaluation: a mean-field simulation of each mini's next attack, and a logistic in the worth left alive.

Minis come up in the order of play: those that have yet to act this turn, and then the rest, next turn. Each spreads its
attack over the enemies that it can reach, and takes from each a fraction of its life. Next turn's impetus is not known,
so this is done both ways and averaged.
"""

from typing import NamedTuple

import numpy as np

from companion.engine.values import FACES
from companion.games.teeny.ai.positions import DISTANCE, UNPLACED, Array, Positions, Terrain, concatenate, terrain_of
from companion.games.teeny.ai.turn_limit import chance_at_limit
from companion.games.teeny.ai.weights import FITTED, Weights
from companion.games.teeny.rules import dice
from companion.games.teeny.rules.scenario import PLAIN, Scenario
from companion.games.teeny.rules.setup import ATTACKS, SPEEDS

PAIRS_AT_ONCE = 60_000
"""The size of a batch, in pairs of minis. Larger batches fall out of the processor's cache."""
TINY = 1e-9

_FARTHEST = np.pad(DISTANCE.max(axis=1), (0, 1))
_FARTHEST[UNPLACED] = _FARTHEST[:UNPLACED].mean()
_HITS = np.array([[dice.hit_chance(attack, focus) for attack in ATTACKS] for focus in (False, True)], np.float32)
_FALLS = np.array(
    [
        [[dice.chance_to_slay(speed, down, six) for speed in range(7)] for down in (False, True)]
        for six in (False, True)
    ],
    np.float32,
)
"""The chance that a hit slays a mini: by the switch `six_saves`, whether it is down, and its Speed less any cover."""


class _Attacks(NamedTuple):
    """Every attack that might be made: by attacker, target and position."""

    dashes: Array
    """The Dashes that it takes to get in range."""
    slays: Array
    focus_adds: Array
    """The share by which Focus would raise that chance."""
    appeal: Array
    """How much the attacker wants this target, beside its others."""


def forecast(positions: Positions, weights: Weights = FITTED, scenario: Scenario = PLAIN) -> Array:
    """Side A's chance to win each position."""
    width = max(1, PAIRS_AT_ONCE // len(positions.side) ** 2)
    batches = (positions.columns(slice(start, start + width)) for start in range(0, positions.size, width))
    return np.concatenate([_forecast(batch, weights, scenario) for batch in batches])


def _forecast(positions: Positions, weights: Weights, scenario: Scenario) -> Array:
    next_impetus = np.repeat(np.array([0, 1], np.int16), positions.size)
    queue = _in_order_of_play(concatenate([positions, positions]), next_impetus)
    worth = _worth(queue, weights)
    terrain = terrain_of(scenario)
    survival, spared = _survival(queue, _attacks(queue, worth, weights, terrain), next_impetus, weights)
    if scenario.turns:
        at_turn_end = queue.alive.astype(np.float32) * np.where(queue.ready[:, None], spared, 1).prod(axis=0)
        survival = np.where(queue.turns_left, survival, at_turn_end)
    chances = _chance(queue, worth, survival, weights)
    if scenario.turns:
        chances = chance_at_limit(queue, terrain, at_turn_end, survival, chances)
    if_a, if_b = chances.reshape(2, -1)
    b_has_impetus = 5 / 12 + positions.tie_winner / 6  # of 36 throws, 15 are B's and 6 are ties
    chance: Array = if_a + (if_b - if_a) * b_has_impetus
    return chance


def _in_order_of_play(minis: Positions, next_impetus: Array) -> Positions:
    """Sorts the minis as they will act: fastest first, and within a step the sides alternate."""
    step = (1 - minis.ready) * len(SPEEDS) + SPEEDS[-1] - minis.speed
    group = 2 * step + minis.side
    # How many of its own side, at its own step, go before it.
    ahead = ((group[:, None] == group) & _earlier(minis).astype(bool) & (minis.alive > 0)).sum(axis=1)
    follows = np.where(minis.ready, 1 - minis.leads, minis.side != next_impetus)
    order = np.argsort(2 * (step * len(step) + ahead) + follows, axis=0, kind="stable")
    cells = order * minis.size + np.arange(minis.size)
    return Positions(*(array.take(cells) if array.ndim == 2 else array for array in minis))


def _earlier(minis: Positions) -> Array:
    """For each two rows, 1 if the second is above the first."""
    return np.tri(len(minis.side), k=-1, dtype=np.float32)[..., None]


def _worth(minis: Positions, weights: Weights) -> Array:
    """Each mini's long-run value, from its stats."""
    by_stats = np.outer(weights.attack_worth, weights.speed_worth).astype(np.float32)
    gains_a_save = minis.six_saves * (minis.speed == SPEEDS[-1])
    plain = by_stats[minis.attack - ATTACKS[0], minis.speed - SPEEDS[0]]
    worth: Array = plain * (1 + gains_a_save * (weights.six_saves_worth - 1))
    return worth


def _distances(queue: Positions, weights: Weights, terrain: Terrain) -> Array:
    """How far each target is likely to be from each attacker when the attacker's go comes."""
    width = UNPLACED + 1
    apart = terrain.apart.take((((queue.attack - ATTACKS[0]) * width + queue.square) * width)[:, None] + queue.square)
    farthest = _FARTHEST[queue.square][:, None]
    if (unplaced := queue.square == UNPLACED).any():
        apart = np.where(unplaced, weights.unplaced_target_distance * farthest, apart)
        unplaced_attacker_distance = np.array(weights.unplaced_attacker_distance, np.float32)[unplaced.astype(int)]
        apart = np.where(unplaced[:, None], unplaced_attacker_distance, apart)
    same_turn, turn_before = weights.square_uncertainty
    ready = queue.ready.astype(np.float32)
    square_uncertainty = _earlier(queue) * (same_turn + (turn_before - same_turn) * (ready - ready[:, None]))
    likely: Array = apart + square_uncertainty * (weights.moved_target_distance * farthest - apart)
    return likely


def _attacks(queue: Positions, worth: Array, weights: Weights, terrain: Terrain) -> _Attacks:
    """For every attacker and target, works out the Dashes needed, the chance to slay, and the target's appeal."""
    has_acted = _earlier(queue)
    standing = 1 - queue.down.astype(np.float32)
    beyond_range = _distances(queue, weights, terrain) - queue.attack[:, None]
    dashes = np.maximum(beyond_range - standing[:, None], 0)

    save_speed = queue.speed - terrain.cover[queue.square]
    falls_upright, falls_now = (_FALLS[queue.six_saves.astype(int), down, save_speed] for down in (0, queue.down))
    falls = falls_now + has_acted * (falls_upright - falls_now)
    if queue.one_dash.any():
        falls *= 1 - queue.one_dash * np.clip(dashes - 1, 0, 1)
    falls *= queue.side[:, None] != queue.side

    hit_dice = np.array(weights.hit_dice, np.float32)[:, None]
    hits, hits_focused = (1 - (1 - _HITS[:, None]) ** hit_dice)[:, queue.ready, queue.attack - ATTACKS[0]]
    focus_adds = np.clip(1 - beyond_range, 0, 1) * (standing * (hits_focused / hits - 1))[:, None]
    priority = np.log(falls_now * worth) + (1 - has_acted) * float(np.log(weights.unacted_target_factor))
    appeal = falls * np.exp(weights.target_preference * priority - weights.dash_penalty * dashes)
    return _Attacks(dashes, hits[:, None] * falls, focus_adds, appeal)


def _survival(queue: Positions, attacks: _Attacks, next_impetus: Array, weights: Weights) -> tuple[Array, list[Array]]:
    """Each mini's chance of being alive when every one has had its go, and its chance of being spared by each."""
    spared = []
    alive = queue.alive.astype(np.float32)
    next_pool = np.array(weights.next_pools, np.float32)[(queue.side != next_impetus).astype(int)]
    pools = np.where(queue.ready, queue.specials, next_pool)
    spreads = np.where(queue.ready, np.float32(1), np.float32(weights.pool_spread))
    owners = 2 * queue.ready + queue.side
    for mini, (dashes, slays, focus_adds, appeal) in enumerate(zip(*attacks, strict=True)):
        pool = np.maximum(pools[mini], 0)
        reaches = _affords(pool, dashes, spreads[mini])
        focuses = min(weights.focus_rate, 1) * np.minimum(pool, 1)
        wants = appeal * reaches
        # A target is only chosen if it is alive, so its own life counts as whole when it is compared with the others.
        wanted = alive * wants
        goes_for = alive[mini] * reaches * wants / (wanted.sum(axis=0) + wants - wanted + TINY)
        spent = (alive * goes_for * (dashes + focuses * (focus_adds > 0))).sum(axis=0)
        pools -= (owners == owners[mini]) * spent
        spared.append(1 - goes_for * slays * (1 + focuses * focus_adds))
        alive *= spared[-1]
    return alive, spared


def _affords(pool: Array, dashes: Array, spread: Array) -> Array:
    """The chance that a pool, known only to within its spread, pays for so many Dashes."""
    paid: Array = np.maximum((pool + 0.5 - dashes) / spread + 0.5, 1 - dashes)
    return np.minimum(np.maximum(paid, 0), 1)


def _chance(queue: Positions, worth: Array, survival: Array, weights: Weights) -> Array:
    """Side A's win chance, as a logistic function of the log of the ratio of the sides' surviving worth."""
    of_side = np.stack([1 - queue.side, queue.side]).astype(np.float32)
    now, later = ((of_side * (worth * life)).sum(axis=1) for life in (queue.alive, survival))
    lead_now, lead_later = (np.log((a + weights.base_worth) / (b + weights.base_worth)) for a, b in (now, later))
    a_tempo, b_tempo = _tempo(queue, of_side, survival, weights)
    lead = lead_later + weights.momentum * (lead_later - lead_now) + a_tempo - b_tempo
    log_odds = weights.logistic_slope * survival.sum(axis=0) ** weights.slope_exponent * lead
    both_sides_live = now.all(axis=0)
    chance: Array = np.where(both_sides_live, 0.5 + 0.5 * np.tanh(log_odds / 2), now[0] > 0)
    return chance


def _tempo(queue: Positions, of_side: Array, survival: Array, weights: Weights) -> Array:
    """Each side's advantage this turn beyond its attacks: spare specials, and acting last within a step."""
    crowd = survival.sum(axis=0)
    waiting = queue.alive * queue.ready
    specials = (of_side * (waiting * queue.specials)).max(axis=1).clip(max=FACES[-1])  # a correction can give more
    in_step = of_side * (survival * (queue.speed == (waiting * queue.speed).max(axis=0)))
    to_act, acted = ((in_step * minis).sum(axis=1) for minis in (queue.ready, 1 - queue.ready))
    last_words = to_act * acted[::-1] / crowd
    tempo: Array = (weights.spare_specials * np.sqrt(specials) + weights.acting_last_worth * last_words) / crowd
    return tempo
