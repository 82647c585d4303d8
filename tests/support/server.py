"""A running `agent-dock serve`, and a plain client for it."""

from __future__ import annotations

import contextlib
import http.client
import json
import signal
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from typing import Any

from support.command_line import CommandLine
from support.waiting import eventually


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Message
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


@dataclass(frozen=True)
class Client:
    """Requests to the paths under `prefix`."""

    base_url: str
    token: str
    prefix: str = ""

    def start(
        self, method: str, path: str = "", body: Any = None, headers: Mapping[str, str | None] | None = None
    ) -> http.client.HTTPConnection:
        """Send a request. A body that is not bytes goes as JSON, and a header that is None is left out."""
        connection = http.client.HTTPConnection(self.base_url.removeprefix("http://"))
        given = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        connection.request(method, self.prefix + path, content, {k: v for k, v in given.items() if v})
        return connection

    def send(self, method: str, path: str = "", body: Any = None, **options: Any) -> Answer:
        return finish(self.start(method, path, body, **options))

    def expect(self, status: int, method: str, path: str = "", body: Any = None) -> Any:
        answer = self.send(method, path, body)
        assert answer.status == status, (answer.status, answer.body)
        return answer.json

    def get(self, path: str = "") -> Any:
        return self.expect(200, "GET", path)

    def post(self, path: str, /, **body: Any) -> Any:
        return self.expect(200, "POST", path, body)

    def evaluate(self, code: str) -> Any:
        return self.post("/javascript/evaluate", code=code)["value"]

    def command(self, name: str, /, **arguments: Any) -> Any:
        return self.post(f"/commands/{name}", **arguments)["data"]

    def payloads(self, kind: str) -> list[Any]:
        return [event["payload"] for event in self.get(f"/events?kinds={kind}&limit=1000")["events"]]


def finish(connection: http.client.HTTPConnection) -> Answer:
    with contextlib.closing(connection):
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())


class Server:
    """On a free port, with the program's home and working directory."""

    def __init__(self, program: CommandLine, *flags: str, env: dict[str, str] | None = None) -> None:
        self.program = program
        self.runtime_file = Path(program("serve", "--print-runtime-file", *flags, env=env))
        self.process = program.start("serve", "--port", "0", *flags, env=env)
        self.runtime = eventually(self._own_runtime)
        self.client = Client(self.runtime["base_url"], self.runtime["token"])

    def _own_runtime(self) -> Any:
        if self.process.poll() is not None:
            raise RuntimeError(f"the server ended: {self.process.communicate()}")
        with contextlib.suppress(FileNotFoundError):
            runtime = json.loads(self.runtime_file.read_text())
            return runtime if runtime["pid"] == self.process.pid else None
        return None

    def create(self, **fields: Any) -> Client:
        """A client for the routes of a new session."""
        created = self.client.expect(201, "POST", "/v1/sessions", fields)
        return Client(self.client.base_url, self.client.token, f"/v1/sessions/{created['session_id']}")

    @contextlib.contextmanager
    def session(self, **fields: Any) -> Iterator[Client]:
        session = self.create(**fields)
        try:
            yield session
        finally:
            session.send("DELETE")

    def stop(self, signal_number: int = signal.SIGTERM) -> tuple[int, str]:
        """Its exit status and its log."""
        self.process.send_signal(signal_number)
        _, log = self.process.communicate(timeout=30)
        return self.process.returncode, log
