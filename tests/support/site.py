"""A loopback web site that serves what it is told to and records what it receives."""

from __future__ import annotations

import contextlib
import itertools
import mimetypes
import socket
import ssl
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote

from support.waiting import PATIENCE_SECONDS, eventually

# Pairs allow a header, such as Set-Cookie, to repeat.
Headers = Mapping[str, str] | list[tuple[str, str]]


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    """Percent-decoded, without the query."""
    query: dict[str, str]
    headers: Message
    """Looked up in any case; a missing header is None."""
    body: bytes

    @property
    def form(self) -> dict[str, str]:
        """The fields of a URL-encoded body."""
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))


@dataclass(frozen=True)
class Response:
    """HTML unless `headers` says otherwise. A body that is an iterator is streamed piece by piece."""

    body: str | bytes | Iterable[str | bytes] = b""
    status: int = 200
    headers: Headers | None = None

    @classmethod
    def redirect(cls, location: str, status: int = 302) -> Response:
        return cls(status=status, headers={"Location": location})


Handler = Callable[[Request], Response | str]


class Site:
    """An HTTP/1.1 server on a free loopback port. Closing it raises the first error that a handler raised."""

    def __init__(self, host: str = "127.0.0.1", tls: ssl.SSLContext | None = None) -> None:
        self.requests: list[Request] = []
        self.closed = threading.Event()
        """A handler that must never answer waits on this."""
        self._routes: dict[str, Handler] = {}
        self._mounts: dict[str, Path] = {}
        self._page_numbers = itertools.count(1)
        self._server = _Server(self._answer)
        if tls:
            # A handshake in the accepting thread would let one silent client hold up the rest.
            self._server.socket = tls.wrap_socket(
                self._server.socket, server_side=True, do_handshake_on_connect=False
            )
        self.port = self._server.server_port
        self.host = host
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def __enter__(self) -> Site:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self.closed.is_set():
            return
        self.closed.set()
        self._server.stop()
        if self._server.errors:
            raise self._server.errors[0]

    @property
    def connections(self) -> list[socket.socket]:
        """Every one that was made, with or without a request."""
        return self._server.connections

    def url(self, path: str = "/") -> str:
        return f"{self.origin}/{path.removeprefix('/')}"

    def page(
        self, html: str, path: str | None = None, status: int = 200, headers: Headers | None = None
    ) -> str:
        """Serve `html`, in standards mode, and return its URL. For exact bytes use `route`."""
        if not html.lstrip().lower().startswith("<!doctype"):
            html = f"<!doctype html>{html}"
        response = Response(html, status, headers)
        return self.route(path or f"/page-{next(self._page_numbers)}", lambda _: response)

    def route(self, path: str, handler: Handler) -> str:
        """Answer every method on `path` with `handler`, and return the URL."""
        self._routes[_rooted(path)] = handler
        return self.url(path)

    def mount(self, prefix: str, folder: str | Path) -> str:
        """Serve the files of `folder` under `prefix`, and return that URL, which ends in a slash."""
        prefix = _rooted(prefix).rstrip("/") + "/"
        self._mounts[prefix] = Path(folder)
        return self.url(prefix)

    def received(self, path: str) -> list[Request]:
        return [request for request in self.requests if request.path == _rooted(path)]

    def wait_for(self, path: str, count: int = 1, timeout: float = PATIENCE_SECONDS) -> Request:
        """Return the `count`th request for `path` once it has arrived."""
        message = f"request {count} for {path} did not arrive"
        return eventually(lambda: self.received(path)[count - 1 :], timeout, message)[0]

    def _answer(self, request: Request) -> Response:
        self.requests.append(request)
        if handler := self._routes.get(request.path):
            response = handler(request)
            return Response(response) if isinstance(response, str) else response
        if file := self._mounted_file(request.path):
            content_type = mimetypes.guess_type(file)[0] or "application/octet-stream"
            return Response(file.read_bytes(), headers={"Content-Type": content_type})
        return Response("<!doctype html><title>Not found</title>Not found", 404)

    def _mounted_file(self, path: str) -> Path | None:
        if ".." in path.split("/"):
            return None
        for prefix, folder in list(self._mounts.items()):
            if path.startswith(prefix):
                file = folder / path.removeprefix(prefix).lstrip("/")
                file = file / "index.html" if file.is_dir() else file
                if file.is_file():
                    return file
        return None


def _rooted(path: str) -> str:
    return "/" + unquote(path).removeprefix("/")


def _encoded(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, answer: Callable[[Request], Response]) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.answer = answer
        self.errors: list[BaseException] = []
        self.connections: list[socket.socket] = []

    def handle_error(self, *_: Any) -> None:
        # A browser may drop a connection at any time.
        error = sys.exc_info()[1]
        if error and not isinstance(error, ConnectionError | ssl.SSLError):
            self.errors.append(error)

    def stop(self) -> None:
        # Shutting the listening socket wakes `serve_forever`, which otherwise polls twice a second.
        for open_socket in (self.socket, *self.connections):
            with contextlib.suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)
        self.shutdown()
        self.server_close()


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def setup(self) -> None:
        super().setup()
        self.server.connections.append(self.connection)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _serve(self) -> None:
        path, _, query = self.path.partition("?")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fields = dict(parse_qsl(query, keep_blank_values=True))
        self._send(self.server.answer(Request(self.command, unquote(path), fields, self.headers, body)))

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _serve

    def _send(self, response: Response) -> None:
        body = response.body
        defaults = {"Content-Type": "text/html; charset=utf-8"}
        if isinstance(body, str | bytes):
            pieces: Iterable[bytes] = [content := _encoded(body)]
            defaults["Content-Length"] = str(len(content))
        else:
            chunks = itertools.chain(filter(None, map(_encoded, body)), [b""])
            pieces = (b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks)
            defaults["Transfer-Encoding"] = "chunked"

        given = response.headers or {}
        headers = list(given.items()) if isinstance(given, Mapping) else given
        names = {name.lower() for name, _ in headers}
        self.send_response(response.status)
        for name, value in [*(item for item in defaults.items() if item[0].lower() not in names), *headers]:
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            for piece in pieces:
                self.wfile.write(piece)
