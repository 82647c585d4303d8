# Generated from the command table by scripts/generate.
"""A method for each command. An argument that is None takes its default."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

from agent_dock import _records, results
from agent_dock._awaitable import awaitable


class SessionOptions(TypedDict, total=False):
    session: str | None
    """1 to 64 of `A-Za-z0-9_-`. Within a process, one id gives one session. Default: a fresh anonymous one."""
    viewport: dict[str, Any]
    """In CSS pixels."""
    visible: bool
    """Show windows on the desktop from the start."""
    window_title: str | None
    """The title of a shown window. Default: its page's."""
    parent_window: int | None
    """The id of an X11 window, which the session's windows fill as panels. Implies `visible`."""
    download_dir: str | PathLike[str] | None
    """Where downloads are saved. Default: the session's own folder under `downloads` in agent-dock's home."""
    state: str | PathLike[str] | None
    """A file of cookies and localStorage to start with, as `load_state` reads it."""
    scale: float | None
    """Device pixels to a CSS pixel: a whole number from 1 to 4. Default: the display's."""
    user_agent: str | None
    locale: str | None
    """A language tag such as `de-DE`. Default: `en-US`."""
    color_scheme: Literal["light", "dark"]
    """Default: light."""
    proxy: str | None
    """For every request: `http://`, `https://` or `socks5://`, then `[user:password@]host:port`."""
    allow_hosts: Sequence[str] | None
    """The only hosts that pages may reach, such as `example.com`, `*.example.com` or `localhost:3000`. `file://` allows local pages. Default: all."""
    allow_eval: bool
    """False refuses every command that runs a caller's script, and `data:` addresses."""
    unattended: bool
    """Approve every `page_exec` command that would ask the host."""


class Commands:
    def call(self, command: str, /, **args: Any) -> dict[str, Any]:
        raise NotImplementedError

    def open(
        self,
        url: str | PathLike[str],
        *,
        wait: Literal["commit", "domcontentloaded", "load"] | None = None,
        new_window: bool | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Opened:
        """Load a page. An HTTP error status is reported, and is not a failure.

        url: A URL, a host such as `localhost:3000`, or the path of a file.
        wait: What to wait for. Default: `load`, but at most 2 s past `domcontentloaded`.
        new_window: In another window, which becomes the current one.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Opened(self.call("open", url=url, wait=wait, new_window=new_window, timeout_ms=timeout_ms, window=window))

    def back(
        self,
        *,
        resubmit: bool | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Opened:
        """Go to the previous page.

        resubmit: Allow a form to be posted again.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Opened(self.call("back", resubmit=resubmit, timeout_ms=timeout_ms, window=window))

    def forward(
        self,
        *,
        resubmit: bool | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Opened:
        """Go to the next page, after `back`.

        resubmit: Allow a form to be posted again.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Opened(self.call("forward", resubmit=resubmit, timeout_ms=timeout_ms, window=window))

    def reload(
        self,
        *,
        resubmit: bool | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Opened:
        """Load the page again.

        resubmit: Allow a form to be posted again.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Opened(self.call("reload", resubmit=resubmit, timeout_ms=timeout_ms, window=window))

    def close(
        self,
        *,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Closed:
        """Close the session's windows and discard its cookies and storage. `open` starts afresh.

        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Closed(self.call("close", timeout_ms=timeout_ms, window=window))

    def snapshot(
        self,
        *,
        format: Literal["text", "tree"] | None = None,
        interactive_only: bool | None = None,
        compact: bool | None = None,
        max_depth: int | None = None,
        root: str | dict[str, Any] | None = None,
        surface: Literal["window", "focused", "menu", "menubar", "sheet", "popover", "alert"] | None = None,
        max_chars: int | None = None,
        cursor: str | None = None,
        diff: bool | None = None,
        bounds: bool | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Observation:
        """See the page: its text and controls, each control with a ref such as `e5` to act on.

        format: Default: text.
        interactive_only: Only controls, errors and alerts.
        compact: Without descriptions and unnamed containers.
        max_depth: Levels of nodes to show. 0: all.
        root: Only this element. A heading stands for its section.
        surface: Only what is open over the page, or holds the focus.
        max_chars: Default: 20,000 for text, starting with what is in view. 0: no limit.
        cursor: Goes on where a cut-off snapshot ended.
        diff: Only what changed since the last snapshot.
        bounds: With each node's box in the viewport.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Observation(self.call("snapshot", format=format, interactive_only=interactive_only, compact=compact, max_depth=max_depth, root=root, surface=surface, max_chars=max_chars, cursor=cursor, diff=diff, bounds=bounds, timeout_ms=timeout_ms, window=window))

    def find(
        self,
        text: str | None = None,
        *,
        role: str | None = None,
        name: str | None = None,
        css: str | None = None,
        limit: int | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Matches:
        """List the elements that pass every filter given, in all frames, with refs.

        text: Part of the visible text, in any case.
        role: An ARIA role, such as `button`.
        name: Part of the accessible name, in any case.
        limit: Default: 50. 0: all.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Matches(self.call("find", text=text, role=role, name=name, css=css, limit=limit, timeout_ms=timeout_ms, window=window))

    def get(
        self,
        target: str | dict[str, Any],
        *,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Element:
        """Everything about one element, even a hidden one.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Element(self.call("get", target=target, timeout_ms=timeout_ms, window=window))

    def read(
        self,
        root: str | dict[str, Any] | None = None,
        *,
        max_chars: int | None = None,
        cursor: str | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Reading:
        """Read the page's content as Markdown.

        root: Only this element. A heading stands for its section.
        max_chars: Default: 20,000. 0: no limit.
        cursor: Goes on where a cut-off reply ended.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Reading(self.call("read", root=root, max_chars=max_chars, cursor=cursor, timeout_ms=timeout_ms, window=window))

    def click(
        self,
        target: str | dict[str, Any] | None = None,
        *,
        button: Literal["left", "middle", "right"] | None = None,
        count: int | None = None,
        modifiers: Sequence[Literal["Control", "Alt", "Shift", "Meta"]] | None = None,
        x: float | None = None,
        y: float | None = None,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Click an element, once it is visible, still, enabled and uncovered.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        count: 2 for a double click, 3 for a triple one.
        modifiers: Keys to hold.
        x: With `y`: a point of the viewport, or of the target from its top left corner.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("click", target=target, button=button, count=count, modifiers=modifiers, x=x, y=y, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def hover(
        self,
        target: str | dict[str, Any],
        *,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Move the pointer onto an element.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("hover", target=target, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def focus(
        self,
        target: str | dict[str, Any],
        *,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Give an element the keyboard's focus.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("focus", target=target, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def fill(
        self,
        target: str | dict[str, Any],
        text: str,
        *,
        submit: bool | None = None,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Replace the text of a field or editor in one edit, and read it back. Also sets dates and sliders.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        submit: Press Enter afterwards.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("fill", target=target, text=text, submit=submit, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def type(
        self,
        target: str | dict[str, Any],
        text: str,
        *,
        submit: bool | None = None,
        delay_ms: int | None = None,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Add text key by key, at the caret or else at the end, and read it back.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        submit: Press Enter afterwards.
        delay_ms: The pause between keys.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("type", target=target, text=text, submit=submit, delay_ms=delay_ms, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def clear(
        self,
        target: str | dict[str, Any],
        *,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Empty a field or editor.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("clear", target=target, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def press(
        self,
        key: str,
        *,
        target: str | dict[str, Any] | None = None,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Press a key or chord.

        key: A key or chord: `Enter`, `a`, `Control+Shift+K`.
        target: An element to focus first. Default: the one that has focus.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("press", key=key, target=target, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def key_down(
        self,
        key: str,
        *,
        target: str | dict[str, Any] | None = None,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Hold a key down. A modifier applies to all input until `key_up`.

        key: A key or chord: `Enter`, `a`, `Control+Shift+K`.
        target: An element to focus first. Default: the one that has focus.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("key_down", key=key, target=target, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def key_up(
        self,
        key: str,
        *,
        target: str | dict[str, Any] | None = None,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Release a key.

        key: A key or chord: `Enter`, `a`, `Control+Shift+K`.
        target: An element to focus first. Default: the one that has focus.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("key_up", key=key, target=target, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def check(
        self,
        target: str | dict[str, Any],
        *,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Make a checkbox, radio button or switch checked, unless it is.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("check", target=target, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def uncheck(
        self,
        target: str | dict[str, Any],
        *,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Make a checkbox or switch unchecked, unless it is.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("uncheck", target=target, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def toggle(
        self,
        target: str | dict[str, Any],
        *,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Flip a checkbox, switch or disclosure.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("toggle", target=target, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def expand(
        self,
        target: str | dict[str, Any],
        *,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Open a disclosure, menu or tree item, unless it is open.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("expand", target=target, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def collapse(
        self,
        target: str | dict[str, Any],
        *,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Close a disclosure, menu or tree item, unless it is closed.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("collapse", target=target, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def select(
        self,
        target: str | dict[str, Any],
        values: Sequence[str],
        *,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Choose options of a list, native or drawn by the page.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        values: The options' labels or values.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("select", target=target, values=values, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def scroll(
        self,
        to: str | dict[str, Any] | None = None,
        *,
        dx: int | None = None,
        dy: int | None = None,
        target: str | dict[str, Any] | None = None,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Scroll the page or a box in it.

        to: `top`, `bottom`, or a target to bring into view.
        dx: Pixels to the right.
        dy: Pixels down.
        target: The box to scroll. Default: the page, or its main pane.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("scroll", to=to, dx=dx, dy=dy, target=target, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def drag(
        self,
        target: str | dict[str, Any],
        to: str | dict[str, Any] | None = None,
        *,
        dx: int | None = None,
        dy: int | None = None,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Drag an element onto another, or by a distance.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        to: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        dx: Pixels to the right.
        dy: Pixels down.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("drag", target=target, to=to, dx=dx, dy=dy, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def upload(
        self,
        target: str | dict[str, Any],
        files: str | PathLike[str] | Sequence[str | PathLike[str]],
        *,
        observe: bool | None = None,
        force: bool | None = None,
        policy: Literal["headless", "focus_fallback", "headed"] | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.ActionResult:
        """Give local files to a file input, or to the chooser that a button opens.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        files: Paths.
        observe: Wait for the page to settle, and return what changed.
        force: Skip the checks that the element is visible, still and uncovered.
        policy: `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the
            pointer.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.ActionResult(self.call("upload", target=target, files=files, observe=observe, force=force, policy=policy, timeout_ms=timeout_ms, window=window))

    def eval(
        self,
        expression: str,
        *,
        frame: str | dict[str, Any] | None = None,
        max_depth: int | None = None,
        max_entries: int | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> Any:
        """Run JavaScript in the page and return its value. A promise is awaited.

        expression: An expression, or statements: the last expression or a `return` gives the value.
        frame: An iframe or an element in one, or a frame's name or part of its URL. Default: the main
            frame.
        max_depth: How deep to follow the value, up to 64. Default: 20.
        max_entries: Of each array or object. Default: what fits in 16 million characters.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return _records.bare(self.call("eval", expression=expression, frame=frame, max_depth=max_depth, max_entries=max_entries, timeout_ms=timeout_ms, window=window), "value")

    def screenshot(
        self,
        path: str | PathLike[str] | None = None,
        *,
        target: str | dict[str, Any] | None = None,
        full_page: bool | None = None,
        annotate: bool | None = None,
        format: Literal["png", "jpeg"] | None = None,
        quality: int | None = None,
        max_width: int | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Picture:
        """Take a picture of the viewport, an element or the full page, at most 8,000 pixels a side.

        path: Where to save it. Without one, the reply holds it.
        target: Only this element, scrolled into view.
        annotate: Draw each control's ref on the picture.
        format: Default: by the path's ending, else png.
        quality: For jpeg, 1 to 100. Default: 80.
        max_width: Scale it down to this many pixels.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Picture(self.call("screenshot", path=path, target=target, full_page=full_page, annotate=annotate, format=format, quality=quality, max_width=max_width, timeout_ms=timeout_ms, window=window))

    def pdf(
        self,
        path: str | PathLike[str] | None = None,
        *,
        paper: Literal["a4", "letter"] | None = None,
        landscape: bool | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Delivered:
        """Print the page to a PDF, with its print styles and backgrounds.

        path: Where to save it. Without one, the reply holds it.
        paper: Default: a4.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Delivered(self.call("pdf", path=path, paper=paper, landscape=landscape, timeout_ms=timeout_ms, window=window))

    def resize(
        self,
        width: int,
        height: int,
        *,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Viewport:
        """Change the window's viewport, in CSS pixels.

        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Viewport(self.call("resize", width=width, height=height, timeout_ms=timeout_ms, window=window))

    def wait(
        self,
        target: str | dict[str, Any] | None = None,
        *,
        ms: int | None = None,
        predicate: Literal["exists", "visible", "hidden", "gone", "enabled", "actionable", "value"] | None = None,
        value: str | None = None,
        text: str | None = None,
        count: int | None = None,
        url: str | None = None,
        title: str | None = None,
        idle: bool | None = None,
        expression: str | None = None,
        menu: bool | None = None,
        menu_closed: bool | None = None,
        notification: bool | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Waited:
        """Wait for one condition, in any frame and across navigations.

        target: A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.
        ms: A fixed pause.
        predicate: For `target`. Default: visible.
        value: The value that `target` has to hold.
        text: Visible text, in any case.
        count: Exactly how many elements show `text`. 0: it has gone.
        url: Part of the URL, or all of it with `*` for any text.
        title: Part of the title of `window`, or else of any window.
        idle: Loaded, and no request for 500 ms.
        expression: JavaScript that has to become truthy.
        menu: A menu is open.
        notification: A new alert, status message or web notification.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Waited(self.call("wait", target=target, ms=ms, predicate=predicate, value=value, text=text, count=count, url=url, title=title, idle=idle, expression=expression, menu=menu, menu_closed=menu_closed, notification=notification, timeout_ms=timeout_ms, window=window))

    def dialog(
        self,
        *,
        accept: bool | None = None,
        text: str | None = None,
        observe: bool | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Answered:
        """Answer the open alert, confirm or prompt.

        accept: False cancels. Default: true.
        text: A prompt's answer. Default: the text that it suggests.
        observe: Wait for the page to settle, and return what changed.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Answered(self.call("dialog", accept=accept, text=text, observe=observe, timeout_ms=timeout_ms, window=window))

    def downloads(
        self,
        *,
        wait: bool | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.DownloadList:
        """List the session's downloads.

        wait: First wait until there is one and none is in progress.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.DownloadList(self.call("downloads", wait=wait, timeout_ms=timeout_ms, window=window))

    def windows(
        self,
        *,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.WindowRows:
        """List the session's windows, popups included.

        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.WindowRows(self.call("windows", timeout_ms=timeout_ms, window=window))

    def switch_window(
        self,
        window: str | None = None,
        *,
        timeout_ms: int | None = None,
    ) -> results.WindowRow:
        """Make `window` the current window.

        window: A window's id or part of its title. Default: the current window.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        """
        return results.WindowRow(self.call("switch_window", window=window, timeout_ms=timeout_ms))

    def close_window(
        self,
        window: str | None = None,
        *,
        timeout_ms: int | None = None,
    ) -> results.WindowClosed:
        """Close a window. The session keeps its cookies and storage.

        window: A window's id or part of its title. Default: the current window.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        """
        return results.WindowClosed(self.call("close_window", window=window, timeout_ms=timeout_ms))

    def show(
        self,
        *,
        focus: bool | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.WindowRow:
        """Show a window on the desktop. The page keeps its state.

        focus: Also give it the desktop's focus.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.WindowRow(self.call("show", focus=focus, timeout_ms=timeout_ms, window=window))

    def hide(
        self,
        *,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.WindowRow:
        """Take a window off the desktop. The page keeps running.

        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.WindowRow(self.call("hide", timeout_ms=timeout_ms, window=window))

    def console(
        self,
        *,
        level: Literal["debug", "log", "info", "warn", "error"] | None = None,
        text: str | None = None,
        after: int | None = None,
        limit: int | None = None,
        wait_ms: int | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.EventPage:
        """Read console messages, uncaught errors, failed resources and CSP violations, from every frame.

        level: This level and worse.
        text: Only messages that contain this.
        after: An earlier reply's `next`.
        limit: Default: 200.
        wait_ms: How long to wait for a first match.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.EventPage(self.call("console", level=level, text=text, after=after, limit=limit, wait_ms=wait_ms, timeout_ms=timeout_ms, window=window))

    def network(
        self,
        *,
        url: str | None = None,
        failed: bool | None = None,
        headers: bool | None = None,
        unmask: bool | None = None,
        har: str | PathLike[str] | None = None,
        after: int | None = None,
        limit: int | None = None,
        wait_ms: int | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Traffic:
        """Read the requests that pages made: method, status, timing and failure. `instrument` adds bodies.

        url: Only URLs that contain this.
        failed: Only failures, and statuses from 400.
        headers: Include headers.
        unmask: Include headers, without masking credentials.
        har: Write the matches to this HAR file instead of listing them.
        after: An earlier reply's `next`.
        limit: Default: 200.
        wait_ms: How long to wait for a first match.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Traffic(self.call("network", url=url, failed=failed, headers=headers, unmask=unmask, har=har, after=after, limit=limit, wait_ms=wait_ms, timeout_ms=timeout_ms, window=window))

    def events(
        self,
        *,
        kinds: Sequence[Literal["lifecycle", "console", "network", "dom", "mutation", "dialog", "download", "share", "cookies"]] | None = None,
        unmask: bool | None = None,
        after: int | None = None,
        limit: int | None = None,
        wait_ms: int | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.EventPage:
        """Read the session's event log.

        kinds: Default: all.
        unmask: Do not mask credential headers.
        after: An earlier reply's `next`.
        limit: Default: 200.
        wait_ms: How long to wait for a first match.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.EventPage(self.call("events", kinds=kinds, unmask=unmask, after=after, limit=limit, wait_ms=wait_ms, timeout_ms=timeout_ms, window=window))

    def clear_events(
        self,
        *,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.EventsCleared:
        """Empty the event log. Sequence numbers go on.

        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.EventsCleared(self.call("clear_events", timeout_ms=timeout_ms, window=window))

    def instrument(
        self,
        *,
        network: bool | None = None,
        mutations: bool | None = None,
        mutation_selector: str | None = None,
        capture_request_bodies: bool | None = None,
        capture_response_bodies: bool | None = None,
        max_body_chars: int | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Instrumentation:
        """Choose what the event log records, from now on and after navigation. What is left out returns to its
        default.

        mutations: Record DOM changes as `mutation` events.
        mutation_selector: Only the changes within this CSS selector's first match.
        capture_request_bodies: Of fetch, XHR and WebSocket.
        max_body_chars: 100 to 1,000,000.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Instrumentation(self.call("instrument", network=network, mutations=mutations, mutation_selector=mutation_selector, capture_request_bodies=capture_request_bodies, capture_response_bodies=capture_response_bodies, max_body_chars=max_body_chars, timeout_ms=timeout_ms, window=window))

    def listen(
        self,
        id: str,
        selector: str,
        event: str,
        *,
        capture: bool | None = None,
        debounce_ms: int | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Installed:
        """Record a DOM event on matching elements as `dom` events, in every frame and after navigation.

        id: Names it for `unlisten`. The same id replaces.
        selector: A CSS selector.
        event: Such as `click`.
        capture: False hears it after the page's handlers, and only if it bubbles.
        debounce_ms: After one event, ignore others for this long.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Installed(self.call("listen", id=id, selector=selector, event=event, capture=capture, debounce_ms=debounce_ms, timeout_ms=timeout_ms, window=window))

    def unlisten(
        self,
        id: str,
        *,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Removed:
        """Remove a listener that `listen` added.

        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Removed(self.call("unlisten", id=id, timeout_ms=timeout_ms, window=window))

    def cookies(
        self,
        *,
        url: str | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.CookieList:
        """List the session's cookies, HttpOnly ones included.

        url: Only those of this URL's host.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.CookieList(self.call("cookies", url=url, timeout_ms=timeout_ms, window=window))

    def set_cookies(
        self,
        cookies: Sequence[dict[str, Any]],
        *,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Restored:
        """Set cookies, HttpOnly ones included. They go with the next request.

        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Restored(self.call("set_cookies", cookies=cookies, timeout_ms=timeout_ms, window=window))

    def clear_cookies(
        self,
        *,
        url: str | None = None,
        name: str | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.CookiesCleared:
        """Delete the session's cookies.

        url: Only those of this URL's host.
        name: Only those with this name.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.CookiesCleared(self.call("clear_cookies", url=url, name=name, timeout_ms=timeout_ms, window=window))

    def save_state(
        self,
        path: str | PathLike[str],
        *,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.StateFile:
        """Save cookies and localStorage, and so a login, to a file in Playwright's storage-state format.

        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.StateFile(self.call("save_state", path=path, timeout_ms=timeout_ms, window=window))

    def load_state(
        self,
        path: str | PathLike[str],
        *,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.StateFile:
        """Add a file's cookies and localStorage: a saved state, a cookies.txt or an extension's JSON export.

        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.StateFile(self.call("load_state", path=path, timeout_ms=timeout_ms, window=window))

    def page_exec(
        self,
        cmd: str,
        args: dict[str, Any] | None = None,
        *,
        pageId: str | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Executed:
        """Run a DevTools-style command, such as DOM.querySelector or CSS.getMatchedRules. `help` lists them.

        pageId: A window or frame.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Executed(self.call("page_exec", cmd=cmd, args=args, pageId=pageId, timeout_ms=timeout_ms, window=window))

    def batch(
        self,
        steps: Sequence[dict[str, Any]],
        *,
        observe: bool | None = None,
        timeout_ms: int | None = None,
        window: str | None = None,
    ) -> results.Replies:
        """Run commands in order, with no other change between them. Stops at the first failure.

        observe: If the last step is an action: wait for the page to settle, and return what changed.
        timeout_ms: Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
        window: A window's id or part of its title. Default: the current window.
        """
        return results.Replies(self.call("batch", steps=steps, observe=observe, timeout_ms=timeout_ms, window=window))


class AsyncCommands:
    open = awaitable(Commands.open)
    back = awaitable(Commands.back)
    forward = awaitable(Commands.forward)
    reload = awaitable(Commands.reload)
    close = awaitable(Commands.close)
    snapshot = awaitable(Commands.snapshot)
    find = awaitable(Commands.find)
    get = awaitable(Commands.get)
    read = awaitable(Commands.read)
    click = awaitable(Commands.click)
    hover = awaitable(Commands.hover)
    focus = awaitable(Commands.focus)
    fill = awaitable(Commands.fill)
    type = awaitable(Commands.type)
    clear = awaitable(Commands.clear)
    press = awaitable(Commands.press)
    key_down = awaitable(Commands.key_down)
    key_up = awaitable(Commands.key_up)
    check = awaitable(Commands.check)
    uncheck = awaitable(Commands.uncheck)
    toggle = awaitable(Commands.toggle)
    expand = awaitable(Commands.expand)
    collapse = awaitable(Commands.collapse)
    select = awaitable(Commands.select)
    scroll = awaitable(Commands.scroll)
    drag = awaitable(Commands.drag)
    upload = awaitable(Commands.upload)
    eval = awaitable(Commands.eval)
    screenshot = awaitable(Commands.screenshot)
    pdf = awaitable(Commands.pdf)
    resize = awaitable(Commands.resize)
    wait = awaitable(Commands.wait)
    dialog = awaitable(Commands.dialog)
    downloads = awaitable(Commands.downloads)
    windows = awaitable(Commands.windows)
    switch_window = awaitable(Commands.switch_window)
    close_window = awaitable(Commands.close_window)
    show = awaitable(Commands.show)
    hide = awaitable(Commands.hide)
    console = awaitable(Commands.console)
    network = awaitable(Commands.network)
    events = awaitable(Commands.events)
    clear_events = awaitable(Commands.clear_events)
    instrument = awaitable(Commands.instrument)
    listen = awaitable(Commands.listen)
    unlisten = awaitable(Commands.unlisten)
    cookies = awaitable(Commands.cookies)
    set_cookies = awaitable(Commands.set_cookies)
    clear_cookies = awaitable(Commands.clear_cookies)
    save_state = awaitable(Commands.save_state)
    load_state = awaitable(Commands.load_state)
    page_exec = awaitable(Commands.page_exec)
    batch = awaitable(Commands.batch)
