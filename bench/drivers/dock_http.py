"""agent-dock through `agent-dock serve`, on one connection that stays open."""

import json
import subprocess
import time
from http.client import HTTPConnection
from pathlib import Path

from bench.drivers import VIEWPORT, Session
from bench.drivers.dock import PROGRAM, DockDriver, DockSession, opened


class DockHttp(DockDriver):
    def __init__(self, scratch: Path) -> None:
        super().__init__(scratch)
        file = scratch / "runtime.json"
        flags = ["--port=0", f"--runtime-file={file}", "--log-level=ERROR"]
        self._server = subprocess.Popen([PROGRAM, "serve", *flags], cwd=scratch)
        while not file.exists() and self._server.poll() is None:
            time.sleep(0.001)
        runtime = json.loads(file.read_bytes())
        self._headers = {"Authorization": f"Bearer {runtime['token']}", "Content-Type": "application/json"}
        self._connection = HTTPConnection(runtime["base_url"].removeprefix("http://"))

    def new_session(self) -> Session:
        created = self.request("POST", "", dict(zip(("width", "height"), VIEWPORT, strict=True)))
        return HttpSession(self, json.loads(created)["session_id"])

    def request(self, method: str, path: str, body: object = None) -> bytes:
        self._connection.request(method, f"/v1/sessions{path}", json.dumps(body).encode(), self._headers)
        return self._connection.getresponse().read()

    def close(self) -> None:
        self._connection.close()
        self._server.terminate()
        self._server.wait()


class HttpSession(DockSession):
    def __init__(self, driver: DockHttp, session_id: str) -> None:
        self._driver = driver
        self._path = f"/{session_id}"

    def call(self, command: str, **arguments: object) -> str:
        return opened(command, self._driver.request("POST", f"{self._path}/commands/{command}", arguments))

    def close(self) -> None:
        self._driver.request("DELETE", self._path)
