"""`companion watch`: referees a recorded table on the recording's clock, through the same table as `serve`."""

from __future__ import annotations

import argparse
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import closing
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import json, structs

from companion.cli import check_outputs, printable, replacing
from companion.engine.errors import CompanionError, Malformed
from companion.engine.match import Match
from companion.engine.record import opening, read_record, written
from companion.engine.recorded_inputs import read_presses, read_taps, read_views
from companion.engine.signals import AiMove, Press, Signal, Tap, Tick
from companion.listeners.picture_recorder import PictureRecorder
from companion.store import CASES, Store
from companion.store.pictures import PICTURES, Pictures
from companion.store.recovery import open_store
from companion.table import LiveMatch, Table

if TYPE_CHECKING:
    from hardware.video import VideoFile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", type=Path, metavar="VIDEO", help="a video of the board, or a views.jsonl")
    parser.add_argument("--setup", type=Path, required=True, metavar="RECORD", help="the match as the video finds it")
    parser.add_argument("--presses", type=Path, metavar="CSV", help="the columns seconds and button")
    parser.add_argument(
        "--dice", action="store_true", help="read the dice from the video too; --presses is then optional"
    )
    parser.add_argument("--taps", type=Path, metavar="JSONL", help="with views, a table's export of its phones' taps")
    parser.add_argument("--out", type=Path, required=True, metavar="RECORD", help="where to write the match")
    parser.add_argument("--trace", type=Path, metavar="JSONL", help="also write each change in what the table shows")
    parser.add_argument("--data", type=Path, metavar="DIR", help="keep the match and its pictures in this data folder")


def run(arguments: argparse.Namespace) -> None:
    if not (arguments.presses or arguments.dice):
        raise Malformed("Give --presses, or --dice to read the dice from the video.")
    inputs = [arguments.video, arguments.presses, arguments.taps]
    check_outputs([arguments.out], inputs)  # it may be the set-up, which it carries on
    check_outputs([arguments.trace], [*inputs, arguments.setup, arguments.out])
    record, presses = read_record(arguments.setup), read_presses(arguments.presses) if arguments.presses else []
    is_views = arguments.video.suffix.lower() in (".jsonl", ".ndjson", ".json")
    source = read_views(arguments.video) if is_views else _open_video(arguments.video, opening(record))
    if arguments.taps and not is_views:
        raise Malformed("--taps goes with a views.jsonl, not with a video.")
    taps, trouble = read_taps(arguments.taps) if arguments.taps else [], None
    with closing(open_store(arguments.data) if arguments.data else Store()) as store, replacing(arguments.out) as out:
        playback = Playback(store, dice=arguments.dice or isinstance(source, list), is_traced=bool(arguments.trace))
        match_id = playback.table.start(record).id
        try:
            if isinstance(source, list):
                playback.play_signals([*source, *presses, *taps])
            else:
                playback.play_video(source, presses, arguments.data)
        except CompanionError as error:  # a recording that is cut off still gives the match up to the cut
            trouble = error
        playback.table.flush()
        out.write(written(store.matches.record(match_id)))
        match = playback.table.open_match(match_id).match
    if arguments.trace:
        with replacing(arguments.trace) as out:
            out.write(json.Encoder().encode_lines(playback.trace))
    if trouble:
        raise trouble
    print(printable(_summary(match, arguments.out)), file=sys.stderr)


class Playback:
    """A table whose clock is the recording's. With `dice` it takes throws, whatever its stored switch says."""

    def __init__(self, store: Store, dice: bool = False, is_traced: bool = False) -> None:
        self._seconds = 0.0
        self.table = Table(store, lambda: self._seconds)
        self.table.reads_dice = dice
        self.trace: list[dict[str, object]] = []
        """What the table has shown, with a line for each change. It stays empty unless `is_traced`."""
        self._is_traced = is_traced

    def send(self, signal: Signal | Tap | AiMove) -> None:
        self._seconds = signal.seconds
        self.table.on_signal(Tick(signal.seconds))  # whatever ran out in the meantime ran out first
        self.table.on_signal(signal)
        if trouble := self.table.snapshot.trouble:
            raise CompanionError(trouble)
        if self._is_traced and (live := self.table.snapshot.live):
            shown = _describe_shown(live)
            if not self.trace or self.trace[-1] != {**self.trace[-1], **shown}:
                self.trace.append({"seconds": signal.seconds, **shown})

    def play_signals(self, signals: Iterable[Signal | Tap | AiMove]) -> None:
        for signal in sorted(signals, key=attrgetter("seconds")):
            self.send(signal)

    def play_video(self, video: VideoFile, presses: Iterable[Press], data: Path | None = None) -> None:
        """Plays frames and presses in order of time, keeping the match's pictures in the folder `data`."""
        from calibration.live import LiveCamera
        from companion.cli.camera_pipeline import CameraPipeline
        from companion.cli.settings import load_settings

        pictures = Pictures(data / PICTURES, load_settings().data.pictures_bytes) if data else None
        recorder = PictureRecorder(pictures, self.table.store.documents) if pictures else None
        waiting = deque(presses)
        with closing(Store()) as scratch:  # a recording neither uses the table's calibration nor changes it
            camera = LiveCamera(scratch.documents, Path(CASES))
            pipeline = CameraPipeline(camera, self.table, recorder, send=self.send, dice=self.table.reads_dice)
            for seconds, frame in video.frames_with_progress(pipeline.wants):
                while waiting and waiting[0].seconds < seconds:
                    self.send(waiting.popleft())
                pipeline.on_frame(frame, seconds)
        if not camera.calibration.board:
            raise Malformed(f"{video.path}: {camera.still and camera.still.trouble}")
        self.play_signals(waiting)
        pipeline.follow_match()


def _describe_shown(live: LiveMatch) -> dict[str, object]:
    screen = live.screen
    return {**structs.asdict(live.referee.glance()), "headline": screen.headline, "lines": screen.lines}


def _open_video(path: Path, match: Match) -> VideoFile:
    """Checks the video and the match's colours. Only a video needs OpenCV, which is slow to load."""
    import cv2

    from calibration.colours import parse_colour
    from hardware.host import QUICK_BLOCK_BYTES, tune_malloc
    from hardware.video import VideoFile

    cv2.setNumThreads(1)  # the pictures are small: more threads would cost more than they save
    tune_malloc(QUICK_BLOCK_BYTES)
    video = VideoFile(path)
    for colour in match.outline.colours.values():
        parse_colour(colour)
    return video


def _summary(match: Match, out: Path) -> str:
    outline = match.outline
    if outline.winner is None:
        result = "is unfinished"
    else:
        result = "is drawn" if outline.winner == "draw" else f"is won by {outline.names[outline.winner]}"
    return f"The match {result} in turn {outline.turn}. Its {match.revision} commands are in {out}."
