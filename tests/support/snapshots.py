"""Reading snapshots in tests."""

import re
from collections.abc import Iterator
from typing import Any

from agent_dock import Browser

_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_QUOTED_OR_REF = re.compile(rf"({_QUOTED.pattern})|\be\d+ ")


def text_of(browser: Browser, **arguments: Any) -> str:
    return str(browser.call("snapshot", **arguments)["text"])


def without_refs(text: str) -> list[str]:
    """The lines of a snapshot after its first, with the refs taken out."""
    return _QUOTED_OR_REF.sub(lambda found: found[1] or "", text).split("\n")[1:]


def lines_of(browser: Browser, **arguments: Any) -> list[str]:
    return without_refs(text_of(browser, **arguments))


def refs_in(text: str) -> list[str]:
    """The refs of a snapshot: those outside quotes."""
    return re.findall(r"\be\d+\b", _QUOTED.sub("", text))


def ref_of(text: str, description: str) -> str:
    """The ref of the one node whose line goes on with `description`."""
    (ref,) = re.findall(rf"\b(e\d+) {re.escape(description)}", text)
    return str(ref)


def nodes_of(tree: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield tree
    for child in tree.get("children", []):
        yield from nodes_of(child)
