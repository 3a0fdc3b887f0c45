"""Makes the README's animation from the demo's own page, in Chromium: `python -m tests.animation`."""

import shutil
import tempfile
from contextlib import closing
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests import PROJECT
from tests.companion.cli.test_demo import running_demo
from tests.web.fixtures import BROWSERS, RESOLVER_RULES
from tests.web.phone import Phone

OUT = PROJECT / "docs" / "demo.webp"
FRAMES, FRAME_MS = range(155, 304), 100
"""From the first move to the second save."""
WINDOW_PX = 900, 600
SHOWN = {"x": 0, "y": 48, "width": 900, "height": 500}

_IS_DRAWN = """([seconds, oled]) => document.getElementById("progress").value > seconds - 0.1
    && document.getElementById("oled").getAttribute("src") === oled && document.getElementById("oled").complete"""


def main():
    with tempfile.TemporaryDirectory() as folder, running_demo(Path(folder)) as demo, sync_playwright() as playwright:
        path, pictures = next(filter(None, map(shutil.which, BROWSERS))), []
        with closing(playwright.chromium.launch(executable_path=path, args=RESOLVER_RULES)) as browser:
            page = Phone(browser, demo, size=WINDOW_PX, dark=True).page
            page.locator(".aside > :not(figure)").evaluate_all("all => all.forEach((each) => (each.hidden = true))")
            for frame in FRAMES:
                demo.skip_to(seconds := (frame + 0.5) * FRAME_MS / 1000)
                demo.panel.refresh()
                page.wait_for_function(_IS_DRAWN, arg=[seconds, demo.call("/panel/screen")["picture"]])
                pictures.append(Image.open(BytesIO(page.screenshot(clip=SHOWN))))
    pictures[0].save(OUT, save_all=True, append_images=pictures[1:], duration=FRAME_MS, quality=60, method=2)
    print(f"{OUT.relative_to(PROJECT)}: {len(pictures)} frames in {OUT.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
