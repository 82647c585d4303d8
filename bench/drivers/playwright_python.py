"""Playwright's synchronous Python API on Chromium's headless shell. A session is a browser context."""

from pathlib import Path

from playwright.sync_api import BrowserContext, sync_playwright

from bench.drivers import CHROMIUM_FLAGS, PATIENCE_MS, Driver, Ref, Session, Target, chromium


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
        context.set_default_timeout(PATIENCE_MS)
        self._page = context.new_page()

    def open(self, url: str) -> None:
        self._page.goto(url)

    def back(self) -> None:
        self._page.go_back()

    def eval(self, expression: str) -> object:
        return self._page.evaluate(expression)

    def snapshot(self) -> str:
        return self._page.aria_snapshot(mode="ai", timeout=0)

    def text(self, selector: str) -> str:
        return self._page.inner_text(selector)

    def read(self) -> str:
        return self.text("body")

    def search(self, text: str) -> str:
        return str(self._page.get_by_text(text).all_inner_texts())

    def box(self, selector: str) -> str:
        return str(self._page.locator(selector).bounding_box())

    def click(self, target: Target) -> None:
        self._page.click(_selector(target))

    def fill(self, target: Target, text: str) -> str:
        self._page.fill(_selector(target), text)
        return ""

    def type(self, target: Target, text: str) -> None:
        self._page.type(_selector(target), text)

    def press(self, key: str) -> None:
        self._page.keyboard.press(key)

    def hover(self, target: Target) -> None:
        self._page.hover(_selector(target))

    def select(self, target: Target, option: str) -> None:
        self._page.select_option(_selector(target), option)

    def check(self, target: Target) -> None:
        self._page.check(_selector(target))

    def drag(self, selector: str, onto: str) -> None:
        self._page.drag_and_drop(selector, onto)

    def upload(self, selector: str, path: Path) -> None:
        self._page.set_input_files(selector, path)

    def scroll_to(self, target: Target) -> None:
        self._page.locator(_selector(target)).scroll_into_view_if_needed()

    def wait_for(self, text: str) -> None:
        self._page.get_by_text(text).wait_for()

    def click_and_confirm(self, target: Target) -> None:
        self._page.once("dialog", lambda dialog: dialog.accept())
        self.click(target)

    def visit_in_new_window(self, url: str) -> None:
        with self._page.context.new_page() as page:
            page.goto(url)

    def screenshot(self, path: Path) -> None:
        self._page.screenshot(path=path)

    def pdf(self, path: Path) -> None:
        self._page.pdf(path=path)

    def console(self) -> str:
        return "\n".join(message.text for message in self._page.console_messages())

    def requests(self) -> str:
        return "\n".join(request.url for request in self._page.requests())

    def cookies(self) -> str:
        return str(self._page.context.cookies())

    def save_state(self, path: Path) -> None:
        self._page.context.storage_state(path=path)

    def close(self) -> None:
        self._page.context.close()


def _selector(target: Target) -> str:
    return f"aria-ref={target.id}" if isinstance(target, Ref) else target
