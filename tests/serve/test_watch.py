"""The watch page, in a real browser."""

import signal

import pytest

from support import eventually
from support.server import Client, finish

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
    with program.watching() as link:
        yield link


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


def test_a_person_denies_approves_and_covers_commands(program, serve, link, visit, site):
    url = site.page(f"<h1>{MARKUP.replace('<', '&lt;')}</h1><h2>Second</h2><h3>Third</h3>")
    removal = ["page_exec", "DOM.removeNode", '{"selector": "h1"}']
    program("open", url)
    assert "nobody to ask" in program.fails(*removal)

    board = visit(link)
    board.call("wait", text="1 session")
    for button, status in [("Deny", 1), ("Approve", 0)]:
        assert "onerror" in program("snapshot")
        waiting = program.start(*removal)
        board.call("wait", text="1 waiting for you")
        assert MARKUP in value(board, "document.querySelector('.card').innerText")
        board.call("click", target=f'button "{button}"')
        waiting.communicate()
        assert waiting.returncode == status
        board.call("wait", target="css=.card", predicate="gone")
    assert "onerror" not in program("snapshot")

    session = serve().create(url=url)
    session.evaluate("1")
    waiting = session.start(
        "POST", "/commands/page_exec", {"cmd": "DOM.removeNode", "args": {"selector": "h2"}}
    )
    board.call("click", target="Approve all for 5 min")
    assert finish(waiting).status == 200
    session.command("page_exec", cmd="DOM.removeNode", args={"selector": "h3"})
    assert session.evaluate("document.querySelectorAll('h2, h3').length") == 0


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
