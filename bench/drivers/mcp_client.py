"""The least MCP client that can call a tool. An SDK's own time would hide the servers' differences."""

import itertools
import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

GREETING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}


class McpClient:
    def __init__(self, command: Sequence[str | Path], folder: Path) -> None:
        self.folder = folder
        self._ids = itertools.count()
        self._server = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._request("initialize", GREETING)
        self._send({"method": "notifications/initialized"})

    def call(self, tool: str, **arguments: object) -> str:
        """The text that a model would read."""
        result = self._request("tools/call", {"name": tool, "arguments": arguments})
        text = "\n".join(part["text"] for part in result["content"] if part["type"] == "text")
        if result.get("isError"):
            raise RuntimeError(text)
        return text

    def close(self) -> None:
        self._server.communicate()

    def _send(self, message: dict[str, object]) -> None:
        assert self._server.stdin
        self._server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._server.stdin.flush()

    def _request(self, method: str, parameters: object) -> Any:
        assert self._server.stdout
        number = next(self._ids)
        self._send({"id": number, "method": method, "params": parameters})
        for message in map(json.loads, self._server.stdout):
            if message.get("id") == number and "method" not in message:
                if "error" in message:
                    raise RuntimeError(message["error"])
                return message["result"]
        raise RuntimeError("the server has exited")
