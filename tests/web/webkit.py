"""A phone in WebKitGTK, the nearest that Linux comes to an iPhone's browser. It takes the same taps as `Phone`."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from tests.web.phone import PATIENCE_MS

# These run in the page, and give nothing until its scripts have run.
_FIND_BUTTON = """
    const within = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
    const words = (each) => (each.ariaLabel ?? each.textContent).replace(/\\s+/g, " ").toLowerCase();
    return [...within.querySelectorAll("a, button, summary, label, [role=button]:not([data-square])")]
        .find((each) => each.getClientRects().length && words(each).includes(arguments[0].toLowerCase()));"""
_FIND = "return document.querySelector(arguments[0]);"
_AIM = """
    const element = (() => { %s })();
    if (!element || element.matches(":disabled, [aria-disabled=true]")) return null;
    element.scrollIntoView({ block: "center" });
    const { x, y, width, height } = element.getBoundingClientRect();
    const point = [Math.round(x + width / 2), Math.round(y + height / 2)];
    return element.contains(document.elementFromPoint(...point)) ? point : null;"""
_READ = "return document.querySelector(arguments[0])?.innerText;"


class WebKitPhone:
    def __init__(self, driver, site, path="/"):
        self.driver = driver
        driver.get(f"http://127.0.0.1:{site.port}/j/{site.code}")
        self._find("nav")
        if path != "/":
            driver.get(f"http://127.0.0.1:{site.port}{path}")
            self._wait(path, lambda: self._run("return location.pathname;") == path)

    def press(self, name):
        """The button, link or label whose name has these words in it, in the open sheet if there is one."""
        return self._click(_FIND_BUTTON, name)

    def click(self, selector):
        return self._click(_FIND, selector)

    def tap(self, *squares):
        for square in squares:
            self.click(f'[data-square="{square}"]')
        return self

    def roll(self, *dice):
        for die in dice:
            self.click(f'#die [data-face="{die}"]')
        return self

    def type(self, selector, text):
        self._find(selector).send_keys(text)
        return self

    def select(self, selector, label):
        Select(self._find(selector)).select_by_visible_text(label)
        return self

    def sees(self, text, within="body"):
        self._wait(repr(text), lambda: text in " ".join((self._run(_READ, within) or "").split()))
        return self

    def _find(self, selector):
        return self._wait(selector, lambda: self._run(_FIND, selector))

    def _click(self, script, wanted):
        # The driver's own click refuses SVG, so the pointer is put on the spot as a finger would be.
        x, y = self._wait(f"{wanted!r} to tap", lambda: self._run(_AIM % script, wanted))
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(x, y).click()
        actions.perform()
        return self

    def _run(self, script, *arguments):
        return self.driver.execute_script(f"if (document.readyState !== 'complete') return null; {script}", *arguments)

    def _wait(self, what, condition):
        # A script fails if its page is being left.
        wait = WebDriverWait(self.driver, PATIENCE_MS / 1000, 0.1, ignored_exceptions=[WebDriverException])
        return wait.until(lambda _: condition(), f"WebKit never showed {what}.")


@contextmanager
def open_webkit():
    """Gives a driver whose browser is on a screen of its own."""
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        stop = pytest.fail if os.environ.get("COMPANION_NEEDS_BROWSER") else pytest.skip
        stop("WebKit's driver or Xvfb is not installed.")
    with ExitStack() as stack:
        xvfb = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "480x900x24"]
        screen = stack.enter_context(subprocess.Popen(xvfb, stdout=subprocess.PIPE, text=True))
        stack.callback(screen.terminate)
        environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}", "no_proxy": "127.0.0.1"}
        options = webdriver.WebKitGTKOptions()
        options.page_load_strategy = "none"  # the driver would wait for the table's event stream to end
        driver = stack.enter_context(webdriver.WebKitGTK(options, webdriver.WebKitGTKService(env=environment)))
        driver.set_window_size(390, 844)
        yield driver


@pytest.fixture
def webkit_phone(serve):
    """`webkit_phone(site, path)` gives a WebKitPhone that has joined."""
    with ExitStack() as stack:
        yield lambda site, path="/": WebKitPhone(stack.enter_context(open_webkit()), site, path)
