# Generated from the command table by scripts/generate.
"""What the commands return."""

from __future__ import annotations

from typing import Any, Literal

from agent_dock import _records


class ActionResult(_records.Record):
    action: str
    post_state: PostState | None
    """The element afterwards. Null if it has gone or could not be read."""
    steps: list[Step]
    disposition: Disposition
    effects: list[Effect]
    """The navigations, popups, dialogs, downloads and page errors that followed."""
    changes: Observation2 | None
    """With `observe`: what changed since the last snapshot. Absent while a dialog is open."""
    settled: bool | None
    """False if the page was still at work when `observe` stopped waiting."""


class Answered(_records.Record):
    type: Literal["alert", "confirm", "prompt", "beforeunload"]
    message: str
    default_text: str | None
    """A prompt's suggested answer."""
    answer: Literal["accepted", "dismissed"] | None
    """Absent while it is open."""
    window: str
    effects: list[Effect]
    """What the page did next."""
    changes: Observation2 | None
    """With `observe`, as for an action."""
    settled: bool | None


class Bounds(_records.Record):
    """A box in the window's viewport, in CSS pixels."""

    x: float
    y: float
    width: float
    height: float


class Closed(_records.Record):
    closed: bool


class Cookie(_records.Record):
    name: str
    value: str
    domain: str
    """A leading dot includes subdomains."""
    path: str
    expires: int | None
    """Epoch seconds. Null for a session cookie."""
    secure: bool
    http_only: bool
    same_site: Literal["Strict", "Lax", "None"] | None


class CookieList(_records.Record):
    url: str | None
    """The current page's."""
    cookies: list[Cookie]


class CookiesCleared(_records.Record):
    cleared: bool
    count: int


class Delivered(_records.File):
    """A file that was saved, or else its content."""

    path: str | None
    base64: str | None


class Dialog(_records.Record):
    type: Literal["alert", "confirm", "prompt", "beforeunload"]
    message: str
    default_text: str | None
    """A prompt's suggested answer."""
    answer: Literal["accepted", "dismissed"] | None
    """Absent while it is open."""


class Disposition(_records.Record):
    delivery: Literal["unknown", "not_delivered", "delivery_uncertain", "delivered_unverified", "delivered_verified"]
    retry: Literal["unknown", "safe", "unsafe"]


class Download(_records.Record):
    id: int
    url: str
    state: Literal["in_progress", "completed", "failed"]
    bytes: int
    """Received so far."""
    path: str | None
    """The file, once it is complete."""
    reason: str | None
    """Why it failed."""


class DownloadList(_records.Record):
    downloads: list[Download]
    directory: str


class Effect(_records.Record):
    kind: Literal["navigation", "navigation_failed", "form_resubmitted", "dialog", "popup", "popup_blocked", "window_navigated", "external_link", "window_closed", "page_ended", "download", "file_chooser", "page_error"]
    url: str | None
    status: int | None
    same_document: bool
    reason: str | None
    type: Literal["alert", "confirm", "prompt", "beforeunload"] | None
    message: str | None
    default_text: str | None
    """A prompt's suggested answer."""
    answer: Literal["accepted", "dismissed"] | None
    """Absent while it is open."""
    window: str | None
    id: int | None
    state: Literal["in_progress", "completed", "failed"] | None
    bytes: int | None
    """Received so far."""
    path: str | None
    """The file, once it is complete."""


class Element(_records.Record):
    role: str
    name: str
    description: str
    value: str | None
    """A control's value, masked if it is a secret."""
    text: str
    """What a person sees in it. With the state `hidden`, what it would show."""
    states: list[str]
    attributes: dict[str, Any]
    bounds: Bounds


class Event(_records.Record):
    sequence: int
    """From 1, never reused in a session."""
    timestamp: str
    kind: Literal["lifecycle", "console", "network", "dom", "mutation", "dialog", "download", "share", "cookies"]
    window: str
    payload: Any


class EventPage(_records.Record):
    events: list[Event]
    """Oldest first."""
    next: int
    """Pass it as `after` to go on. No event is skipped."""
    more: bool
    """Further events match already."""
    oldest_sequence: int
    """The oldest event that the log still holds."""
    page_began: int
    """The `after` that gives what has happened since the window's page began to load."""
    dropped: str | None
    """Says which of the events asked for are no longer held."""


class EventsCleared(_records.Record):
    cleared: bool
    next: int
    """The `after` that reads what follows."""


class Executed(_records.Record):
    result: Any
    truncated: bool
    """A string or list of the result was cut."""
    note: str | None


class HarFile(_records.Record):
    path: str
    entries: int


class Installed(_records.Record):
    installed: Listener


class Instrumentation(_records.Record):
    """Choose what the event log records, from now on and after navigation. What is left out returns to its default."""

    network: bool
    mutations: bool
    """Record DOM changes as `mutation` events."""
    mutation_selector: str | None
    """Only the changes within this CSS selector's first match."""
    capture_request_bodies: bool
    """Of fetch, XHR and WebSocket."""
    capture_response_bodies: bool
    max_body_chars: int
    """100 to 1,000,000."""


class Labelled(_records.Record):
    """An element that was given a ref."""

    ref_id: str
    role: str
    name: str
    bounds: Bounds


class Listener(_records.Record):
    """Record a DOM event on matching elements as `dom` events, in every frame and after navigation."""

    id: str
    """Names it for `unlisten`. The same id replaces."""
    selector: str
    """A CSS selector."""
    event: str
    """Such as `click`."""
    capture: bool
    """False hears it after the page's handlers, and only if it bubbles."""
    debounce_ms: int
    """After one event, ignore others for this long."""


class Match(_records.Record):
    ref_id: str
    role: str
    name: str
    value: str | None
    text: str | None
    """The start of its visible text, where that is not its name."""
    context: str | None
    """What tells it from controls with the same role and name."""
    states: list[str]


class Matches(_records.Record):
    matches: list[Match]
    count: int
    """How many there are, beyond `limit` too."""


class Observation(_records.Text):
    snapshot_id: str
    window: str
    url: str
    title: str  # type: ignore[assignment]
    ref_count: int
    complete: bool
    """False when a limit on characters, depth, nodes or time left something out."""
    cursor: str | None
    """Pass it as `cursor` to go on."""
    diff: bool | None
    """With `diff`: whether `text` is the changes, and not the whole tree."""
    text: str | None
    tree: TreeNode | None


class Observation2(_records.Record):
    snapshot_id: str
    window: str
    url: str
    title: str
    ref_count: int
    complete: bool
    """False when a limit on characters, depth, nodes or time left something out."""
    cursor: str | None
    """Pass it as `cursor` to go on."""
    diff: bool | None
    """With `diff`: whether `text` is the changes, and not the whole tree."""
    text: str | None
    tree: TreeNode | None


class Opened(_records.Record):
    url: str
    title: str
    status: int | None
    """Null where the page did not come over HTTP."""
    window: str
    loading: bool
    """Parts of the page are still on their way."""
    effects: list[Effect]
    """The dialogs, popups and downloads that came with it."""


class Pending(_records.Record):
    method: str
    url: str
    elapsed_ms: int


class Picture(_records.Image):
    """A file that was saved, or else its content."""

    width: int
    height: int
    format: Literal["png", "jpeg"]
    note: str | None
    """Present when the picture was cut, and says by how much."""
    refs: list[Labelled] | None
    """With `annotate`: the refs drawn, with bounds in the picture's pixels."""
    path: str | None
    base64: str | None


class PostState(_records.Record):
    role: str
    name: str
    value: str | None
    states: list[str]


class Reading(_records.Text):
    text: str
    """Markdown."""
    complete: bool
    """False when a limit on characters, nodes or time left something out."""
    cursor: str | None
    """Pass it as `cursor` to go on."""


class Removed(_records.Record):
    removed: bool
    """False if there was none with this id."""
    id: str


class Replies(_records.Record):
    steps: list[Any]
    """Each step's reply."""


class Restored(_records.Record):
    restored: list[str]
    """The names of the cookies that are now set."""
    skipped: list[Skipped]


class Skipped(_records.Record):
    name: str
    reason: str


class StateFile(_records.Record):
    path: str
    cookies: int
    """How many cookies were saved or loaded."""
    origins: int
    """How many origins' localStorage."""
    skipped: list[Skipped]


class Step(_records.Record):
    label: str
    outcome: Literal["succeeded", "skipped", "stopped"]
    mechanism: Literal["semantic_api", "physical_synthetic"] | None
    verified: bool | None
    note: str | None


class Traffic(_records.Record):
    events: list[Event]
    """Oldest first."""
    next: int
    """Pass it as `after` to go on. No event is skipped."""
    more: bool
    """Further events match already."""
    oldest_sequence: int
    """The oldest event that the log still holds."""
    page_began: int
    """The `after` that gives what has happened since the window's page began to load."""
    dropped: str | None
    """Says which of the events asked for are no longer held."""
    pending: list[Pending]
    """The oldest requests that have not ended."""
    more_pending: int | None
    """How many others have not ended."""
    har: HarFile | None


class TreeNode(_records.Record):
    role: str
    """An ARIA role, or `text`."""
    name: str | None
    ref_id: str | None
    value: str | None
    description: str | None
    context: str | None
    """What tells it from controls with the same role and name."""
    states: list[str]
    available_actions: list[str]
    """The commands that apply to it."""
    bounds: Bounds | None
    children: list[TreeNode]


class Viewport(_records.Record):
    width: int
    height: int


class Waited(_records.Record):
    """What a look saw. Each condition fills its own fields."""

    elapsed_ms: int
    ref_id: str | None
    role: str | None
    name: str | None
    value: Any
    text: str | None
    count: int | None
    url: str | None
    title: str | None
    window: str | None


class WindowBounds(_records.Record):
    """In the desktop's pixels."""

    x: int | None
    y: int | None
    width: int
    height: int


class WindowClosed(_records.Record):
    closed: str
    current: str | None
    """Null if no window is left."""


class WindowRow(_records.Record):
    id: str
    url: str
    title: str
    current: bool
    visible: bool
    opener: str | None
    """The window whose page opened this one."""
    generation: int
    """Changes when the window's web process ends or is replaced."""
    pid: int | None
    """Of the web process, where that is known."""
    bounds: WindowBounds
    """Of the viewport. Only a visible window has a place on the screen."""
    dialog: Dialog | None


class WindowRows(_records.Record):
    windows: list[WindowRow]
