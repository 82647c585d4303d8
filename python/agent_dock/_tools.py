"""Tool definitions for a model, and what its calls return."""

from __future__ import annotations

from typing import Any, Literal

from agent_dock._library import load, request
from agent_dock._records import File, Record


class ToolImage(File):
    mime_type: str
    base64: str


class ToolResult(Record):
    """What to send back to the model."""

    text: str
    image: ToolImage | None
    is_error: bool


def tools(format: Literal["anthropic", "openai"] = "anthropic") -> list[dict[str, Any]]:
    """The tools that `Browser.call_tool` runs, in the shape that this model API takes."""
    if format not in ("anthropic", "openai"):
        raise ValueError(f"`format` is {format!r}; use 'anthropic' or 'openai'")
    schema_key = "input_schema" if format == "anthropic" else "parameters"
    definitions = [
        {"name": tool["name"], "description": tool["description"], schema_key: tool["input_schema"]}
        for tool in request(load().ad_tools)["tools"]
    ]
    return (
        definitions if format == "anthropic" else [{"type": "function", "function": d} for d in definitions]
    )
