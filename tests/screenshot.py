"""Makes the README's picture of the phones, in Chromium: `python -m tests.screenshot`."""

import shutil
import tempfile
from contextlib import ExitStack, closing
from io import BytesIO
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import sync_playwright

from companion.cli.assembly import Assembly, Drivers
from companion.cli.demo import demo_settings
from companion.games.teeny.ai.search import play
from companion.games.teeny.presets import PRESETS
from tests import PROJECT
from tests.companion.games.teeny.ai.players import opponent
from tests.web.fixtures import BROWSERS, RESOLVER_RULES
from tests.web.phone import Phone

OUT = PROJECT / "docs" / "phones.png"
PHONE_PX, GAP_PX = (390, 760), 24
SEED = 3


def main():
    with ExitStack() as stack:
        settings = demo_settings(Path(stack.enter_context(tempfile.TemporaryDirectory())), "127.0.0.1", 0)
        site = stack.enter_context(Assembly(settings, Drivers.of(settings)))
        site.port, site.code = site.server.port, site.access.code
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=next(filter(None, map(shutil.which, BROWSERS))), args=RESOLVER_RULES)

        def shoot(path, words):
            with closing(Phone(browser, site, path, size=PHONE_PX)) as phone:
                return Image.open(BytesIO(phone.sees(words).page.screenshot()))

        live, shots = site.table.start(PRESETS[0].record()), []
        for commands, state in play(live.match.state, dict.fromkeys("AB", opponent("fair")), Random(SEED)):
            site.table.submit(live.id, commands)
            if not shots and state.turn and state.waiting == "hit":
                shots.append(shoot("/", "attacks"))
        shots.append(shoot(f"/library/{live.id}", "Where it turned"))

    width, height = PHONE_PX
    picture = Image.new("RGB", (2 * width + 3 * GAP_PX, height + 2 * GAP_PX), "#2a2a2a")
    for index, shot in enumerate(shots):
        picture.paste(shot, (GAP_PX + index * (width + GAP_PX), GAP_PX))
    picture.save(OUT, optimize=True)


if __name__ == "__main__":
    main()
