"""The command table over HTTP, its limit on files, and the pages that describe it."""

import ctypes
import json
import re

import pytest


def test_every_command_of_the_table_is_a_route(server, shared_session, library):
    envelope = ctypes.c_char_p()
    ctypes.CDLL(str(library)).ad_describe(ctypes.byref(envelope))
    paths = server.client.get("/openapi.json")["paths"]
    for command in json.loads(envelope.value)["data"]["commands"]:
        route = f"/commands/{command['name']}"
        body = paths[f"/v1/sessions/{{session_id}}{route}"]["post"]["requestBody"]
        assert body["content"]["application/json"]["schema"] == command["arguments"]
        refusal = shared_session.expect(422, "POST", route, {"timeout_mz": 1})
        assert (refusal["command"], refusal["ok"], refusal["error"]["code"]) == (
            command["name"],
            False,
            "INVALID_ARGS",
        )


def test_an_agent_sees_acts_and_is_told_of_failures(load):
    session = load("<button onclick=\"this.textContent = 'Sent'\">Send</button>")
    session.evaluate("1")
    snapshot = session.expect(200, "POST", "/commands/snapshot")
    assert (snapshot["version"], snapshot["ok"], snapshot["command"]) == ("1", True, "snapshot")
    ref = re.search(r"\be\d+", snapshot["data"]["text"])[0]
    assert session.command("click", target=ref)["post_state"]["name"] == "Sent"
    missing = session.expect(422, "POST", "/commands/click", {"target": "Send", "timeout_ms": 0})
    assert missing["code"] == missing["error"]["code"] == "ELEMENT_NOT_FOUND"
    assert missing["detail"] == missing["error"]["message"]
    session.expect(404, "POST", "/commands/snapshot", {"window": "no such title"})
    assert "/docs" in session.expect(404, "POST", "/commands/snapshoot")["suggestion"]


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "page.html").write_text("<title>Outside</title>")
    (folder / "state.json").write_text('{"cookies": [], "origins": []}')
    return folder


def test_local_files_are_confined_to_the_working_directory(server, load, outside):
    session = load("<input type=file>")
    session.evaluate("1")
    (server.program.directory / "link").symlink_to(outside)
    for folder in [outside, "link", "../" * 20 + str(outside)]:
        for command, arguments in [
            ("open", {"url": f"{folder}/page.html" if folder != "link" else "./link/page.html"}),
            ("upload", {"target": "css=input", "files": [f"{folder}/page.html"]}),
            ("load_state", {"path": f"{folder}/state.json"}),
            ("save_state", {"path": f"{folder}/new.json"}),
            ("screenshot", {"path": f"{folder}/new.png"}),
            ("pdf", {"path": f"{folder}/new.pdf"}),
            ("network", {"har": f"{folder}/new.har"}),
            ("batch", {"steps": [{"command": "open", "url": (outside / "page.html").as_uri()}]}),
        ]:
            assert session.expect(403, "POST", f"/commands/{command}", arguments)["code"] == "POLICY_DENIED"
    assert sorted(file.name for file in outside.iterdir()) == ["page.html", "state.json"]
    assert session.command("screenshot", path="own.png")["path"] == str(server.program.directory / "own.png")


def test_a_flag_allows_another_folder(serve, outside):
    session = serve("--allow-folder", str(outside)).create()
    assert session.command("open", url=str(outside / "page.html"))["title"] == "Outside"


def test_the_docs_page_needs_no_token_and_fetches_nothing(server, visit):
    browser = visit(server.runtime["docs_url"])
    text = browser.call("eval", expression="document.body.textContent")["value"]
    paths = server.client.get("/openapi.json")["paths"]
    assert [path for path in paths if path.replace("{session_id}", "{id}") not in text] == []
    assert "debounce_ms" in text and "memory_rss" in text
    outgoing = "[...document.querySelectorAll('[src], [href]:not(a, [href^=data])')].length"
    broken = "[...document.links].filter((a) => a.hash && !document.querySelector(a.hash)).length"
    assert browser.call("eval", expression=f"[{outgoing}, {broken}]")["value"] == [0, 0]
    assert server.client.send("GET", "/redoc").body == server.client.send("GET", "/docs").body
