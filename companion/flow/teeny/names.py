"""Players and minis, named briefly enough for the OLED."""

from companion.flow.teeny.scene import Scene
from companion.games.teeny.state import Mini, State
from companion.games.words import Side, other
from companion.squares import distance

MOST_LETTERS = 6
"""Of a name that shares a row with other words."""


def player(state: State, side: Side) -> str:
    """By name; or by colour, if the two names would be cut to the same letters."""
    a, b = (state.name(each)[:MOST_LETTERS].strip() for each in ("A", "B"))
    if a == b:
        return state.setup.colour(side)[:MOST_LETTERS].capitalize()
    return a if side == "A" else b


def mini_name(scene: Scene, mini: Mini) -> str:
    """`e6`; with no camera the recorded square is only a stand-in, so its place in the warband is given: `#2`."""
    if scene.held.trusting:
        return f"#{scene.state.setup.ids(mini.side).index(mini.id) + 1}"
    return scene.square_of(mini) or mini.stats


def mini_label(scene: Scene, mini: Mini) -> str:
    """`e6 A2 S4`, or `#2 A2 S4`."""
    return f"{mini_name(scene, mini)} {mini.stats}"


def heading(scene: Scene, mini: Mini, to: str) -> str:
    """A move told without squares, by the enemy that it ends nearest to: `towards #2`, or `away from #2`."""
    enemy = min(scene.state.on_board(other(mini.side)), key=lambda enemy: distance(to, enemy.square))
    retreats = distance(to, enemy.square) > distance(mini.square, enemy.square)
    return f"{'away from' if retreats else 'towards'} {mini_name(scene, enemy)}"
