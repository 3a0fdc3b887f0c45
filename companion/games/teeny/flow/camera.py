"""What the camera has shown, and the evidence in it."""

from companion.engine.match import Moment
from companion.engine.signals import Blind, View
from companion.games.teeny.flow.state import Camera
from companion.tracking.observation import Observation

MAX_RESTING_HAND_SQUARES = 9
RESTING_HAND_SECONDS = 5.0
"""A hand that hides the same few squares for this long is only resting there, and nothing waits for it."""
MIN_PLACING_SECONDS = 1.0
"""Nobody puts a mini down in less, so the bases that a new match sees sooner were there before it."""


def see(camera: Camera, signal: View | Blind, now: Moment) -> Camera:
    """The camera after a new view, or after it has been lost."""
    camera = camera.but(scenery=now.state.scenario.blocked)
    if isinstance(signal, Blind):
        return camera.but(status="blind")
    if not signal.is_settled:
        view = signal if signal.rows and len(signal.hidden) <= MAX_RESTING_HAND_SQUARES else View(signal.seconds, None)
        return camera.but(status="hidden", view=view)
    left_over: tuple[str, ...] = ()
    if now.state.waiting == "place":
        bases = Observation.of(signal).without(camera.scenery).bases
        left_over = tuple(square for square in camera.left_over if square in bases or square in signal.hidden)
        if camera.judged_view is None and camera.status == "blind":
            strays = tuple(square for square in bases if square not in signal.unsure and not now.state.on(square))
            left_over = strays if signal.seconds < MIN_PLACING_SECONDS * len(strays) else ()
    return camera.but(status="clear", view=signal, left_over=left_over)


def observe(camera: Camera, view: View | None = None) -> Observation:
    """The evidence in a view, by default the latest, with the board the way round that the record has it."""
    seen = Observation.of(None if camera.status == "blind" else view or camera.view).without(camera.left_over)
    return seen.turned(camera.quarter_turns).without(camera.scenery)


def has_news(camera: Camera) -> bool:
    """Whether the board is in view, and has changed since the stories were last held against it."""
    return camera.status == "clear" and differ(camera.judged_view, camera.view)


def is_hand_resting(camera: Camera, seconds: float) -> bool:
    view = camera.view
    return camera.status == "hidden" and bool(view and view.rows and seconds - view.seconds >= RESTING_HAND_SECONDS)


def differ(one: View | None, another: View | None) -> bool:
    """Whether two views give different evidence of what is on the squares."""
    if one is another or not (one and another):
        return one is not another
    return any(getattr(one, part) != getattr(another, part) for part in ("rows", "unsure", "hidden", "scores"))
