"""The animated replay: a GIF, which every chat plays. It is written a frame at a time, so memory does not grow."""

from collections.abc import Iterable, Iterator
from itertools import chain
from math import ceil
from typing import IO

from PIL import GifImagePlugin, Image, ImageChops, ImageOps

from companion.analysis.model import for_side
from companion.engine.values import SIDES
from companion.report import stepping, wording
from companion.report.blocks import Passage
from companion.report.document import Report
from companion.report.images.board import SPAN
from companion.report.images.canvas import BLOOD, BRASS, CARD, MUTED, PAPER, Canvas
from companion.report.images.diagram import Painter
from companion.report.reporter import Arrow, Scene

MAX_SHOTS = 80
"""How many steps the replay shows. A longer match is shown several passages at a time."""
FOOT = 116
SLIDE, SLIDE_MS = (0.2, 0.5, 0.8), 70
MOVE_MS, DIE_MS, LOSS_MS, STILL_MS = 800, 1600, 2200, 4000

TimedFrame = tuple[Image.Image, int]
"""A picture, and how many milliseconds it stays."""


def write_replay(report: Report, out: IO[bytes]) -> None:
    replay = _Replay(report)
    opening = replay.still(report.opening, "The start", report.title)
    ending = replay.still(report.match.now.depth, wording.length_in_turns(report.listing), report.verdict)
    frames = chain([(opening, LOSS_MS)], replay.play(), [(ending, STILL_MS)])
    _write_gif(frames, _palette(opening, ending), out)


class _Replay:
    def __init__(self, report: Report) -> None:
        self._report, self._painter = report, Painter(report)
        self._shots = self._choose_shots()
        self._height = SPAN
        if report.scene(0).areas is not None:  # such a diagram grows and shrinks as the pieces move
            depths = (report.opening, *(shot[-1].end for shot in self._shots))
            self._height = min(SPAN, max(self._painter.diagram([report.scene(d)]).image.height for d in depths))

    def still(self, depth: int, title: str, words: str) -> Image.Image:
        scene = self._report.scene(depth)
        return self._frame(title, scene, self._painter.diagram([scene]), depth, words)

    def play(self) -> Iterator[TimedFrame]:
        report, painter = self._report, self._painter
        rolled = {roll.depth for roll in report.analysis.rolls}
        in_brief = {swing.end: swing.words for swing in report.judgement.swings} if report.judgement else {}
        for shot in self._shots:
            start, end, title = shot[0].start, shot[-1].end, shot[-1].chapter
            words = in_brief.get(end, shot[-1].text)
            before, after = report.scene(start), report.scene(end)
            for diagram in painter.between(before, after, SLIDE):
                yield self._frame(title, before, diagram, start, words), SLIDE_MS
            arrows = self._arrows(shot[-1])
            has_die = not rolled.isdisjoint(range(start + 1, end + 1))
            stay = LOSS_MS if after.became("out", before) else DIE_MS if has_die else MOVE_MS
            yield self._frame(title, after, painter.diagram([before, after], arrows), end, words), stay

    def _choose_shots(self) -> list[list[Passage]]:
        """Picks the steps to show, leaving out the passages in which there is nothing to see, such as a pass."""
        report = self._report

        def shows(passage: Passage) -> bool:
            return bool(self._arrows(passage)) or report.scene(passage.start).pieces != report.scene(passage.end).pieces

        shown = [passage for passage in report.passages if passage.start >= report.opening and shows(passage)]
        stride = max(1, ceil(len(shown) / MAX_SHOTS))
        return [shown[first : first + stride] for first in range(0, len(shown), stride)]

    def _arrows(self, passage: Passage) -> list[Arrow]:
        return stepping.arrows_at(self._report.match.game, self._report.moments[passage.start + 1 : passage.end + 1])

    def _frame(self, title: str, scene: Scene, diagram: Canvas, depth: int, words: str) -> Image.Image:
        image, size = diagram.image, (SPAN, self._height)
        if image.size != size:
            image = ImageOps.pad(image, size, color=PAPER, centering=(0.5, 0))
        canvas = self._painter.with_bar(title, scene, image, FOOT)
        top = canvas.image.height - FOOT
        if judgement := self._report.judgement:
            split, colours = SPAN * judgement.chances[depth], self._painter.pieces.colours
            canvas.box((0, top, split, top + 8), colours["A"])
            canvas.box((split, top, SPAN, top + 8), colours["B"])
            for side, x, anchor in zip(SIDES, (16, SPAN - 16), ("lm", "rm"), strict=True):
                odds = wording.percent(for_side(side, judgement.chances[depth]))
                canvas.text((x, top + 20), f"{odds} to win", 15, SPAN, MUTED, anchor=anchor)
            top += 22
        canvas.paragraph((16, top + 8, SPAN - 16, canvas.image.height), self._painter.shortened(words), 20)
        return canvas.image


def _palette(*samples: Image.Image) -> Image.Image:
    """Makes one palette for the whole replay, or its flat colours would flicker from frame to frame."""
    width, height = samples[0].size
    sheet = Canvas(width * len(samples), height + 40)
    for count, sample in enumerate(samples):
        sheet.image.paste(sample, (width * count, 40))
    for count, colour in enumerate((BLOOD, BRASS, CARD)):  # which the samples may lack
        sheet.box((100 * count, 0, 100 * (count + 1), 40), colour)
    return sheet.image.quantize(256, Image.Quantize.FASTOCTREE)


def _write_gif(frames: Iterable[TimedFrame], palette: Image.Image, out: IO[bytes]) -> None:
    """Writes each frame at once, and only where it changed. Pillow's `save` would hold them all until the last."""
    previous = None
    for frame, milliseconds in frames:
        box = (ImageChops.difference(frame, previous).getbbox() or (0, 0, 1, 1)) if previous else (0, 0, *frame.size)
        patch = frame.crop(box).quantize(palette=palette, dither=Image.Dither.NONE)
        if not previous:
            out.writelines(GifImagePlugin.getheader(patch, info={"loop": 0, "optimize": False})[0])
        out.writelines(GifImagePlugin.getdata(patch, box[:2], duration=milliseconds, disposal=1))
        previous = frame
    out.write(b";")
