"""The library's errors as exceptions."""

from typing import Any


class AgentDockError(Exception):
    """A failed command, made from the `error` member of its envelope."""

    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(error)
        self.code: str = error["code"]
        self.message: str = error["message"]
        self.suggestion: str | None = error.get("suggestion")
        self.details: Any = error.get("details")
        self.disposition: dict[str, str] | None = error.get("disposition")

    def __str__(self) -> str:
        text = f"{self.code}: {self.message}"
        return f"{text}\n{self.suggestion}" if self.suggestion else text
