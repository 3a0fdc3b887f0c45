"""Makes the README's animation from the demo's rendered recording: `python -m tests.animation`."""

from contextlib import closing
from itertools import takewhile

import cv2
from PIL import Image, ImageDraw

from companion.cli.demo import RECORDING
from companion.cli.watch import Playback
from companion.engine.record import read_record
from companion.store import Store
from hardware.oled.drawing import pages
from hardware.video import VideoFile
from tests import PROJECT

OUT = PROJECT / "docs" / "demo.webp"
FROM_SECONDS, UNTIL_SECONDS = 45.5, 61.0
TABLE = (slice(40, 680), slice(320, 1200))
"""The board and the tray, in the recording's frames."""
TABLE_PX, OLED_PX, MARGIN_PX = (495, 360), (256, 128), 20


def compose(frame, screen):
    """The camera's view, with the OLED beside it."""
    picture = Image.new("RGB", (TABLE_PX[0] + OLED_PX[0] + 2 * MARGIN_PX, TABLE_PX[1]), "#2a2a2a")
    picture.paste(Image.fromarray(cv2.resize(frame[TABLE], TABLE_PX, interpolation=cv2.INTER_AREA)[..., ::-1]))
    left, top = TABLE_PX[0] + MARGIN_PX, (TABLE_PX[1] - OLED_PX[1]) // 2
    picture.paste(pages(screen)[0].convert("L").resize(OLED_PX, Image.Resampling.NEAREST), (left, top))
    ImageDraw.Draw(picture).text((left, top + OLED_PX[1] + 12), "Rendered. No button is pressed.", "#ccc", font_size=16)
    return picture


def main():
    pictures = []

    class Excerpt(VideoFile):
        def frames_with_progress(self, _wanted):
            for seconds, frame in takewhile(lambda timed: timed[0] < UNTIL_SECONDS, self.frames()):
                yield seconds, frame
                if seconds >= FROM_SECONDS:
                    pictures.append(compose(frame, playback.table.snapshot.screen))

    cv2.setNumThreads(1)
    with closing(Store()) as store:
        playback = Playback(store, dice=True)
        playback.table.start(read_record(RECORDING / "setup.json"))
        playback.play_video(Excerpt(RECORDING / "video.mp4"), [])
    pictures[0].save(OUT, save_all=True, append_images=pictures[1:], duration=100, quality=60, method=2)
    print(f"{OUT.relative_to(PROJECT)}: {len(pictures)} frames in {OUT.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
