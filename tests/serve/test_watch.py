"""The watch page, in a real browser."""

import signal

import pytest

from support import eventually
from support.server import Client

MARKUP = "<img src=x onerror=window.injected=1>"
PANELS = """[...document.querySelectorAll("#panels article")].map((panel) => panel.innerText)"""
PICTURE_COLOUR = """(() => {
  const image = document.querySelector("#panels img");
  const pen = document.createElement("canvas").getContext("2d");
  if (!image?.naturalWidth) return null;
  pen.drawImage(image, 0, 0, 10, 10);
  return [...pen.getImageData(5, 8, 1, 1).data].slice(0, 3).map((level) => Math.round(level / 255));
})()"""


@pytest.fixture
def link(program):
    process = program.start("watch")
    yield process.stdout.readline().strip()
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == 0


def value(browser, expression):
    return browser.call("eval", expression=expression)["value"]


def test_the_board_follows_the_sessions_of_the_owner_and_of_a_server(program, serve, link, visit, site):
    board = visit(link)
    board.call("wait", text="No session is open")
    assert "token" not in value(board, "location.href")

    url = site.page(f"""<title>{MARKUP}</title><body style=background:red>
        <button onclick="document.body.style.background = 'blue'; console.error('{MARKUP}')">Pay</button>
        <input>""")
    program("--session", "shopper", "open", url)
    eventually(lambda: value(board, PICTURE_COLOUR) == [1, 0, 0])
    program("--session", "shopper", "click", "Pay")
    eventually(lambda: value(board, PICTURE_COLOUR) == [0, 0, 1])
    program("--session", "shopper", "fill", "css=input", "hunter2")
    board.call("wait", text="css=input")
    board.call("wait", text="1 console error")
    (panel,) = value(board, PANELS)
    assert all(text in panel for text in ["shopper", "command line", url, "fill"])
    assert panel.count(MARKUP) == 2 and "hunter2" not in panel
    assert value(board, "[document.images.length, 'injected' in window]") == [1, False]

    server = serve()
    session = server.create(url=site.page("<title>Served</title>"))
    session.expect(422, "POST", "/dom/click", {"selector": "#missing"})
    board.call("wait", text="ELEMENT_NOT_FOUND")
    assert all(text in value(board, PANELS)[1] for text in ["HTTP", "Served", "#missing"])

    server.stop(signal.SIGKILL)
    program("--session", "shopper", "close")
    board.call("wait", text="No session is open")
    assert program.sockets() == []


def test_the_board_needs_its_own_token(serve, link, visit):
    server = serve()
    server.create()
    base_url, _, token = link.partition("/#token=")
    for method, path in [("GET", "/v1/board"), ("POST", f"/v1/holders/{server.process.pid}")]:
        Client(base_url, server.client.token).expect(401, method, path)
    assert (
        "frame-ancestors 'none'" in Client(base_url, "").send("GET", "/").headers["Content-Security-Policy"]
    )

    board = visit(base_url)
    board.call("wait", text="This board needs its token")
    assert value(board, PANELS) == []
    board.call("fill", target="Token", text=f" {token} ", submit=True)
    board.call("wait", text="1 session")
