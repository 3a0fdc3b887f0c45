"""A phone in Chromium, used as a player would use it."""

from contextlib import closing
from http.client import HTTPConnection
from http.cookies import SimpleCookie

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

TABLE_NAME = "table.local"
PATIENCE_MS = 30_000

_SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, input, select, textarea, summary, [role=button]")]
    .filter((each) => each.checkVisibility() && !(each.matches("a") && getComputedStyle(each).display === "inline"))
    .map((each) => [each, (each.closest("label") ?? each).getBoundingClientRect()])
    .filter(([, box]) => Math.min(box.width, box.height) < 43.5)
    .map(([each, box]) => `${Math.round(box.width)}x${Math.round(box.height)} ${each.outerHTML.slice(0, 100)}`)"""

# The page ignores a finger for 0.3 s after each change. Most tests are not about that, and would only wait it out.
_HURRY = """{
    const later = setTimeout;
    window.setTimeout = (call, ms, ...rest) => later(call, String(call).includes("settling = null") ? 0 : ms, ...rest);
}"""


def _cookies_from(port, link):
    with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE_MS / 1000)) as connection:
        connection.request("GET", link)
        cookies = SimpleCookie(connection.getresponse().headers.get("Set-Cookie", ""))
    return [{"name": name, "value": each.value, "domain": TABLE_NAME, "path": "/"} for name, each in cookies.items()]


class Phone:
    def __init__(self, browser, site, path="/", *, size=(360, 640), dark=False, code=..., hurried=True):
        """`site` is anything with a `port` and a `code`. With `code=None`, the phone has not joined."""
        expect.set_options(timeout=PATIENCE_MS)
        self.errors = []
        self.context = browser.new_context(
            base_url=f"http://{TABLE_NAME}:{site.port}",
            viewport={"width": size[0], "height": size[1]},
            color_scheme="dark" if dark else "light",
            reduced_motion="reduce",
            has_touch=True,
        )
        self.context.set_default_timeout(PATIENCE_MS)
        if hurried:
            self.context.add_init_script(_HURRY)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.on("console", self._logged)
        if code is not None:
            link = f"/j/{site.code if code is ... else code}"
            if path == "/":
                path = link
            else:  # following the link in the browser would load the table's page for nothing
                self.context.add_cookies(_cookies_from(site.port, link))
        self.page.goto(path)

    def _logged(self, message):
        # A refused command or a lost connection is logged by the browser too, and is the page's to deal with.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.errors.append(message.text)

    def press(self, name):
        """The button, link or fold whose name has these words in it, in the open sheet if there is one."""
        within = self.page.locator("body:not(:has(dialog[open])), dialog[open]").last
        named = within.get_by_role("button", name=name).or_(within.get_by_role("link", name=name))
        named = named.or_(within.locator("summary", has_text=name))
        named.and_(self.page.locator(":not([data-square])")).first.click()
        return self._loaded()

    def tap(self, *squares):
        for square in squares:
            self.page.locator(f'[data-square="{square}"]').click()
        return self

    def roll(self, *dice):
        for die in dice:
            self.page.locator(f'#die [data-face="{die}"]').click()
        return self

    def sees(self, text, within="body"):
        expect(self.page.locator(within)).to_contain_text(text, use_inner_text=True)
        return self._loaded()

    def _loaded(self):
        """Playwright can work a page that is not drawn yet, and so whose scripts have not run. A player cannot."""
        self.page.wait_for_load_state()
        return self

    def check_usable(self):
        """No serious finding by axe, no target under 44 px, and nothing to scroll sideways for."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        findings = self.page.evaluate("axe.run({ resultTypes: ['violations'] }).then((found) => found.violations)")
        serious = [finding for finding in findings if finding["impact"] in ("serious", "critical")]
        assert not serious, [(finding["id"], [node["html"] for node in finding["nodes"]]) for finding in serious]
        small = self.page.evaluate(_SMALL_TARGETS)
        assert not small, small
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "The page is too wide."
        return self

    def screenshot(self, path, whole=False):
        self.page.screenshot(path=path, full_page=whole)
        return self

    def close(self):
        self.context.close()
