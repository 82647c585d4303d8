"""Playwright's synchronous Python API on Chromium's headless shell. A session is a browser context."""

from pathlib import Path

from playwright.sync_api import BrowserContext, sync_playwright

from bench.drivers import CHROMIUM_FLAGS, Driver, Ref, Session, Target, chromium


class PlaywrightPython(Driver):
    def __init__(self, scratch: Path) -> None:
        super().__init__(scratch)
        self._playwright = sync_playwright().start()
        self._browser = self._playwright.chromium.launch(executable_path=chromium(), args=CHROMIUM_FLAGS)

    def new_session(self) -> Session:
        return PlaywrightSession(self._browser.new_context())

    def version(self) -> str:
        # Imported here because it would add to the cold start.
        from importlib.metadata import version

        return f"{version('playwright')} on Chromium {self._browser.version}"

    def close(self) -> None:
        self._browser.close()
        self._playwright.stop()


class PlaywrightSession(Session):
    def __init__(self, context: BrowserContext) -> None:
        self._page = context.new_page()

    def open(self, url: str) -> None:
        self._page.goto(url)

    def eval(self, expression: str) -> object:
        return self._page.evaluate(expression)

    def snapshot(self) -> str:
        return self._page.aria_snapshot(mode="ai")

    def click(self, target: Target) -> None:
        self._page.click(_selector(target))

    def fill(self, target: Target, text: str) -> None:
        self._page.fill(_selector(target), text)

    def screenshot(self, path: Path) -> None:
        self._page.screenshot(path=path)

    def close(self) -> None:
        self._page.context.close()


def _selector(target: Target) -> str:
    return f"aria-ref={target.id}" if isinstance(target, Ref) else target
