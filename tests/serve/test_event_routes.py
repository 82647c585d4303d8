"""Listeners, instrumentation and the event log."""

import re

from support import Response, eventually
from support.server import finish


def test_the_cursor_loses_no_event_and_outlasts_clearing(server, site):
    with server.session(
        url=site.page("<script>for (let n = 0; n < 7; n++) console.log(n)</script>")
    ) as session:
        eventually(lambda: len(session.payloads("console")) == 7)
        session.evaluate("1")
        first = session.get("/events?limit=1")
        assert (first["oldest_sequence"], first["latest_sequence"], first["dropped_before"]) == (1, 1, None)
        assert re.fullmatch(r"[\d-]{10}T[\d:.]+\+00:00", first["events"][0]["timestamp"])
        lifecycle = session.payloads("lifecycle")
        url = session.get()["requested_url"]
        assert [lifecycle[0], *lifecycle[-2:]] == [
            {"event": "before_load"},
            {"event": "loaded", "url": url},
            {"event": "ready", "url": url},
        ]

        texts, after = [], 0
        while (page := session.get(f"/events?kinds=console,page&limit=3&after={after}"))["events"]:
            texts += [event["payload"]["text"] for event in page["events"]]
            after = page["latest_sequence"]
        assert texts == list("0123456")
        assert session.get("/events?kinds=page")["events"] == []

        assert session.expect(200, "DELETE", "/events") == {"cleared": True}
        latest = session.get()["window"]["latest_event_sequence"]
        empty = {"events": [], "latest_sequence": latest, "oldest_sequence": latest + 1}
        assert session.get("/events") == {**empty, "dropped_before": latest + 1}
        assert session.get(f"/events?after={latest}&timeout=0.02") == {**empty, "dropped_before": None}

        poll = session.start("GET", f"/events?after={latest}&kinds=console&timeout=30")
        session.evaluate("console.log('later')")
        assert finish(poll).json["events"][0]["payload"]["text"] == "later"


def test_a_listener_is_delegated_throttled_and_outlasts_a_load(load):
    html = "<button class=buy><b>Buy</b></button>"
    session = load(html)
    listener = {"id": "buy / é", "selector": ".buy", "event": "click"}
    assert session.post("/dom/listeners", **listener) == {
        "installed": {**listener, "capture": True, "debounce_ms": 0}
    }
    session.post("/dom/listeners", **listener, debounce_ms=60000)
    load(html)
    session.post("/dom/click", selector="b")
    session.post("/dom/click", selector="b")
    (heard,) = eventually(lambda: session.payloads("dom"))
    assert [heard["kind"], heard["listener_id"], heard["event"], heard["target"]["tag"]] == [
        "dom",
        "buy / é",
        "click",
        "button",
    ]
    assert heard["url"] == session.evaluate("location.href")
    data = heard["data"]
    assert data.pop("clientX") > 0 and data.pop("clientY") > 0
    nulls = dict.fromkeys(["key", "code", "inputType", "data"])
    assert data == {**nulls, "button": 0, "isTrusted": True, "defaultPrevented": False}
    for removed in [True, False]:
        assert session.expect(200, "DELETE", "/dom/listeners/buy%20%2F%20%C3%A9") == {
            "removed": removed,
            "id": "buy / é",
        }


def test_instrumentation_resets_what_is_left_out_and_records_mutations(load):
    session = load("<ul id=list></ul><p id=outside></p>")
    session.evaluate("1")
    session.expect(200, "PUT", "/instrumentation", {"network": False, "max_body_chars": 100})
    assert session.expect(
        200, "PUT", "/instrumentation", {"mutations": True, "mutation_selector": "#list"}
    ) == {
        "network": True,
        "mutations": True,
        "mutation_selector": "#list",
        "capture_request_bodies": False,
        "capture_response_bodies": False,
        "max_body_chars": 20000,
    }
    session.post("/javascript/execute", code="outside.append('no'); list.innerHTML = 'text<li>Item'")
    (mutation,) = eventually(lambda: session.payloads("mutation"))
    assert mutation.keys() == {"kind", "url", "timestamp", "truncated", "records"}
    (record,) = mutation["records"]
    assert record.keys() == {"type", "target", "attribute_name", "old_value", "added", "removed"}
    assert (record["added"][0], record["added"][1]["tag"]) == ({"node_type": 3, "text": "text"}, "li")


def test_network_events_have_their_fields_and_mask_credentials(load, site):
    site.route("/api", lambda _: Response("r" * 150, headers={"Content-Type": "text/plain"}))
    session = load("<img src=/picture>")

    def event(transport, phase):
        found = [
            it for it in session.payloads("network") if (it["transport"], it["phase"]) == (transport, phase)
        ]
        assert found
        assert {"kind", "url", "timestamp"} <= found[-1].keys()
        return found[-1]

    send = "await fetch('/api', {method: 'POST', body: 'sent', headers: {Authorization: 'Bearer hunter2'}})"
    session.post("/javascript/execute", code=send)
    request = eventually(lambda: event("fetch", "request"))
    assert (request["method"], request["body"], request["url"]) == ("POST", None, site.url("/api"))
    response = eventually(lambda: event("fetch", "response"))
    assert [response[name] for name in ("status", "ok", "redirected", "request_id")] == [
        200,
        True,
        False,
        request["request_id"],
    ]
    assert response["headers"]["content-type"] == "text/plain" and response["duration_ms"] >= 0
    assert b"hunter2" not in session.send("GET", "/events").body
    assert b"Bearer hunter2" in session.send("GET", "/events?unmask=true").body
    assert {"duration_ms", "transfer_size", "encoded_body_size", "decoded_body_size"} <= event(
        "img", "resource"
    ).keys()

    capture = {"capture_request_bodies": True, "capture_response_bodies": True, "max_body_chars": 100}
    session.expect(200, "PUT", "/instrumentation", capture)
    session.post(
        "/javascript/execute", code=f"{send}; x = new XMLHttpRequest(); x.open('GET', '/api'); x.send()"
    )
    assert eventually(lambda: event("fetch", "response-body"))["body"] == "r" * 100 + "...[truncated]"
    assert eventually(lambda: event("xhr", "response"))["body"] == "r" * 100 + "...[truncated]"
    assert event("fetch", "request")["body"] == "sent"

    session.evaluate(f"void new WebSocket('ws://127.0.0.1:{site.port}/no-socket')")
    assert {"code", "reason", "clean"} <= eventually(lambda: event("websocket", "close")).keys()
    assert event("websocket", "connect")["protocols"] is None
