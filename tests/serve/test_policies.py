"""No request gets around a server's `allow_eval` or `allow_hosts`."""

SCRIPT = "document.title = 'Ran'"


def test_without_allow_eval_no_route_runs_a_script(serve, site, other_site):
    server = serve("--no-allow-eval", "--unattended")
    session = server.create(url=site.page("<title>Untouched</title><script id=empty></script>"))
    page, link = f"data:text/html,<script>{SCRIPT}</script>", f"javascript:{SCRIPT}"
    for path, body in [
        ("/javascript/evaluate", {"code": SCRIPT}),
        ("/javascript/execute", {"code": SCRIPT}),
        ("/commands/eval", {"expression": SCRIPT}),
        ("/commands/wait", {"expression": SCRIPT}),
        ("/commands/open", {"url": page}),
        ("/commands/page_exec", {"cmd": "Runtime.setEvalEnabled", "args": {"enabled": True}}),
        ("/commands/batch", {"steps": [{"command": "eval", "args": {"expression": SCRIPT}}]}),
    ]:
        assert session.expect(403, "POST", path, body)["code"] == "POLICY_DENIED"
    session.expect(422, "POST", "/dom/input", {"selector": "#empty", "value": SCRIPT})
    for url in (page, link):
        session.expect(422, "POST", "/navigate", {"url": url})
        server.client.expect(422, "POST", "/v1/sessions", {"url": url})
    server.client.expect(403, "POST", "/v1/sessions", {"proxy": other_site.origin})
    assert "Untouched" in session.command("snapshot")["text"]


def test_no_route_reaches_another_host(serve, site, other_site):
    server = serve("--allow-hosts", site.host)
    session, away = server.create(url=site.page("")), {"url": other_site.url()}
    session.expect(403, "POST", "/navigate", away)
    for body in (away, {"url": site.url(), "proxy": other_site.origin}):
        assert server.client.expect(403, "POST", "/v1/sessions", body)["code"] == "POLICY_DENIED"
    assert not other_site.connections
