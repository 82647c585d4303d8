"""Cookies and their snapshots."""

import json
import stat

PLAIN = {"domain": "127.0.0.1", "path": "/", "expires": None, "secure": False, "http_only": False}
# As agent-webview saves one: no version, and an HTTP date.
SAVED = {
    "snapshot_id": "aa",
    "name": "sessão",
    "session_id": "0" * 32,
    "url": None,
    "created_at": "2020-01-02T03:04:05.678901+00:00",
    "cookies": [
        {**PLAIN, "name": "id", "value": "7", "expires": "Fri, 01 Jan 2100 00:00:00 GMT", "same_site": None}
    ],
    "limitations": [],
}


def sent_cookies(request):
    return sorted(request.headers["Cookie"].split("; "))


def test_a_snapshot_carries_a_login_to_the_first_request_of_a_new_session(server, site):
    client = server.client
    headers = [("Set-Cookie", "login=ana; HttpOnly; SameSite=Strict"), ("Set-Cookie", "theme=light")]
    url = site.page("<p>In", "/account", headers=headers)
    with server.session(url=url) as session:
        listed = session.get("/cookies")
        assert listed["url"] == url
        assert {**PLAIN, "name": "login", "value": "ana", "http_only": True, "same_site": "Strict"} in listed[
            "cookies"
        ]
        older = session.expect(201, "POST", "/cookie-snapshots", {})
        snapshot = session.expect(201, "POST", "/cookie-snapshots", {"name": "Ana"})
    assert (snapshot["name"], snapshot["url"], snapshot["cookies"]) == ("Ana", url, listed["cookies"])
    assert (snapshot["version"], len(snapshot["limitations"])) == (1, 2)
    path = f"/v1/cookie-snapshots/{snapshot['snapshot_id']}"
    file = server.program.home / f"cookie-snapshots/{snapshot['snapshot_id']}.json"
    assert json.loads(file.read_text()) == client.get(path) == snapshot
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    summary = ("snapshot_id", "name", "session_id", "url", "created_at")
    newest = client.get("/v1/cookie-snapshots")["snapshots"][:2]
    assert newest == [{name: it[name] for name in summary} for it in (snapshot, older)]

    with server.session(
        snapshot_id=snapshot["snapshot_id"], cookies=[{"name": "theme", "value": "dark"}]
    ) as session:
        assert sent_cookies(site.wait_for("/account", 2)) == ["login=ana", "theme=dark"]
        (event,) = session.payloads("cookies")
        assert (event["event"], sorted(event["restored"]), event["skipped"]) == (
            "initial_restore",
            ["login", "theme"],
            [],
        )

    assert client.expect(200, "DELETE", path) == {"deleted": True, "snapshot_id": snapshot["snapshot_id"]}
    for missing in [path, "/v1/cookie-snapshots/..%2Frun%2Fcontroller"]:
        client.expect(404, "GET", missing)
        client.expect(404, "DELETE", missing)


def test_restore_sets_what_it_can_and_reloads(load, site):
    session = load("<p>Shop", path="/shop")
    cookies = [
        {"name": "cart", "value": "3"},
        {"name": "login", "value": "ana", "http_only": True},
        {"name": "two", "value": "a; b=c"},
        {"name": "old", "value": "1", "expires": 1000},
    ]
    restore = session.post("/cookies/restore", cookies=cookies)
    assert (restore["restored"], restore["document_cookie"]) == (["cart", "login"], "cart=3")
    assert [skipped["name"] for skipped in restore["skipped"] if skipped["reason"]] == ["two", "old"]
    assert sent_cookies(site.wait_for("/shop", 2)) == ["cart=3", "login=ana"]
    session.post("/cookies/restore", cookies=[{"name": "cart", "value": "4"}], reload=False)
    assert (session.evaluate("document.cookie"), len(site.received("/shop"))) == ("cart=4", 2)
    assert session.expect(200, "DELETE", "/cookies") == {"cleared": True}
    assert session.get("/cookies")["cookies"] == []


def test_saved_files_are_read_and_bad_ones_named(serve, program, site):
    folder = program.directory / "data/cookie-snapshots"
    folder.mkdir(parents=True)
    text = json.dumps(SAVED, indent=2, ensure_ascii=False)
    (folder / "aa.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    faults = {
        "b1": (text[:50], "not JSON"),
        "b2": (json.dumps({**SAVED, "version": 2}), "version 2"),
        "b3": (json.dumps({**SAVED, "cookies": [{"name": "id"}]}), "cookies.0.value"),
    }
    for name, (content, _) in faults.items():
        (folder / f"{name}.json").write_text(content)
    server = serve("--data-dir", "data")
    assert [it["name"] for it in server.client.get("/v1/cookie-snapshots")["snapshots"]] == ["sessão"]
    for name, (_, cause) in faults.items():
        detail = server.client.expect(422, "POST", "/v1/sessions", {"snapshot_id": name})["detail"]
        assert f"{name}.json" in detail and cause in detail
    session = server.create(snapshot_id="aa", url=site.page("", "/first"))
    assert sent_cookies(site.wait_for("/first")) == ["id=7"]
    assert session.get("/cookies")["cookies"][0]["expires"] > 1.8e9
