"""The library's errors as exceptions: one class for each code."""

from __future__ import annotations

from typing import Any, ClassVar


class AgentDockError(Exception):
    """A failed command, made from the `error` member of its envelope."""

    _by_code: ClassVar[dict[str, type[AgentDockError]]] = {}

    def __init_subclass__(cls, code: str | None = None) -> None:
        if code:
            cls._by_code[code] = cls

    @classmethod
    def of(cls, error: dict[str, Any]) -> AgentDockError:
        """An instance of the class that belongs to the error's code."""
        return cls._by_code.get(error["code"], cls)(error)

    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(error)
        self.code: str = error["code"]
        self.message: str = error["message"]
        self.suggestion: str | None = error.get("suggestion")
        self.details: Any = error.get("details")
        self.disposition: dict[str, str] | None = error.get("disposition")

    @property
    def retry_safe(self) -> bool:
        """True only when the action is known not to have reached the page."""
        return self.disposition is not None and self.disposition["retry"] == "safe"

    def __str__(self) -> str:
        """With the details that matter, such as the candidates to choose from."""
        text: str = self.args[0].get("text") or f"{self.code}: {self.message}"
        return f"{text}\n{self.suggestion}" if self.suggestion else text


class ActionFailedError(AgentDockError, code="ACTION_FAILED"):
    """The element was not ready for the action, or the action did not take effect."""


class ActionNotSupportedError(AgentDockError, code="ACTION_NOT_SUPPORTED"):
    """The element cannot do what was asked."""


class AmbiguousTargetError(AgentDockError, code="AMBIGUOUS_TARGET"):
    """Several elements or windows match. `details` lists them."""


class CallCancelledError(AgentDockError, code="CANCELLED"):
    """The call was interrupted, or its browser was closed meanwhile."""


class CallTimeoutError(AgentDockError, TimeoutError, code="TIMEOUT"):
    """The time limit passed."""


class DialogOpenError(AgentDockError, code="DIALOG_OPEN"):
    """An alert, confirm or prompt is waiting for an answer."""


class ElementNotFoundError(AgentDockError, code="ELEMENT_NOT_FOUND"):
    """No element matches the target."""


class InternalError(AgentDockError, code="INTERNAL"):
    """A fault of agent-dock's own."""


class InvalidArgsError(AgentDockError, ValueError, code="INVALID_ARGS"):
    """An argument is missing, unknown or malformed."""


class NavigationFailedError(AgentDockError, code="NAVIGATION_FAILED"):
    """The page did not load."""


class PageCrashedError(AgentDockError, code="PAGE_CRASHED"):
    """The page's process ended."""


class PageUnresponsiveError(AgentDockError, code="APP_UNRESPONSIVE"):
    """The page does not answer."""


class PermissionDeniedError(AgentDockError, code="PERM_DENIED"):
    """The system refused access to a file."""


class PlatformNotSupportedError(AgentDockError, code="PLATFORM_NOT_SUPPORTED"):
    """The browser cannot run here: something is not installed, or the process has forked."""


class PolicyDeniedError(AgentDockError, code="POLICY_DENIED"):
    """The session's options or the host forbid it."""


class ScriptError(AgentDockError, code="SCRIPT_ERROR"):
    """The script threw, or did not parse."""


class SessionNotFoundError(AgentDockError, code="APP_NOT_FOUND"):
    """No session has this id."""


class SnapshotNotFoundError(AgentDockError, code="SNAPSHOT_NOT_FOUND"):
    """The ref's snapshot is unknown, or too old."""


class StaleRefError(AgentDockError, code="STALE_REF"):
    """The element is no longer what was shown. Take a new snapshot."""


class WindowNotFoundError(AgentDockError, code="WINDOW_NOT_FOUND"):
    """No such window is open."""
