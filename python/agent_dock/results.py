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


class Bounds(_records.Record):
    """A box in the window's viewport, in CSS pixels."""

    x: float
    y: float
    width: float
    height: float


class Closed(_records.Record):
    closed: bool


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
    kind: Literal["navigation", "navigation_failed", "form_resubmitted", "dialog", "popup", "popup_blocked", "window_closed", "download", "page_error"]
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


class Labelled(_records.Record):
    """An element that was given a ref."""

    ref_id: str
    role: str
    name: str
    bounds: Bounds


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


class Replies(_records.Record):
    steps: list[Any]
    """Each step's reply."""


class Step(_records.Record):
    label: str
    outcome: Literal["succeeded", "skipped", "stopped"]
    mechanism: Literal["semantic_api", "physical_synthetic"] | None
    verified: bool | None
    note: str | None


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
