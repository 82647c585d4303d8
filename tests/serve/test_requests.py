"""Who may make a request, and what an invalid one is told."""

import json

import pytest


def test_every_v1_route_needs_the_token(server):
    client = server.client
    routes = [
        (method, path) for path, item in client.get("/openapi.json")["paths"].items() for method in item
    ]
    for method, path in [*routes, ("get", "/v1/unknown")]:
        answer = client.send(
            method.upper(), path.replace("{", "").replace("}", ""), headers={"Authorization": None}
        )
        expected = (200, None) if path == "/health" else (401, "Bearer")
        assert (answer.status, answer.headers["WWW-Authenticate"]) == expected, path


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ("bEARER {}", 200),
        ("Bearer {}x", 401),
        ("Bearer ", 401),
        ("Basic {}", 401),
        ("{}", 401),
        ("Bearer é", 401),
    ],
)
def test_the_token_is_a_bearer_token(server, header, status):
    headers = {"Authorization": header.format(server.client.token)}
    assert server.client.send("GET", "/v1/sessions", headers=headers).status == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "LOCALHOST:1"}, 200),
        ({"Host": "[::1]:1", "Origin": "http://[::1]:1"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(server, headers, status):
    for path in ["/health", "/v1/sessions"]:
        answer = server.client.send("GET", path, headers=headers)
        assert answer.status == status
        assert not [name for name in answer.headers if name.lower().startswith("access-control")]


def test_allow_remote_accepts_any_host_but_no_other_origin(serve):
    client = serve("--allow-remote").client
    assert client.send("GET", "/v1/sessions", headers={"Host": "box.example"}).status == 200
    headers = {"Host": "box.example", "Origin": "http://other.example"}
    assert client.send("GET", "/v1/sessions", headers=headers).status == 403


def test_what_is_unknown_has_a_detail_and_a_code(server, shared_session):
    for path in ["/nothing", "/v1/nothing", "/v1/sessions/" + "0" * 32, "/v1/sessions/%ff/cookies"]:
        assert {"detail", "code"} <= server.client.expect(404, "GET", path).keys()
    assert "detail" in shared_session.expect(405, "PUT", "/cookies")
    assert server.client.send("GET", "/v1/sessions/").headers["Location"] == "/v1/sessions"


INVALID_SESSIONS = [
    ({"width": 319}, "body.width", "greater_than_equal"),
    ({"height": 8193}, "body.height", "less_than_equal"),
    ({"width": "hunter2"}, "body.width", "int_parsing"),
    ({"width": 400.5}, "body.width", "int_from_float"),
    ({"title": None}, "body.title", "string_type"),
    ({"url": "file:///hunter2"}, "body.url", "value_error"),
    ({"url": "HTTP://localhost/hunter2"}, "body.url", "value_error"),
    ({"cookies": [{"value": "hunter2"}]}, "body.cookies.0.name", "missing"),
    (
        {"cookies": [{"name": "a", "value": "b", "same_site": "hunter2"}]},
        "body.cookies.0.same_site",
        "literal_error",
    ),
    ({"remote_debugging_port": 80}, "body.remote_debugging_port", "greater_than_equal"),
    ({"remote_debugging_port": 9222}, "body.remote_debugging_port", "value_error"),
    ({"allow_hosts": ["a.test"]}, "body.allow_hosts", "extra_forbidden"),
    (b'{"hunter2', "body", "json_invalid"),
    (b"[" * 100_000, "body", "json_invalid"),
    (None, "body", "missing"),
    ([], "body", "model_attributes_type"),
]
INVALID_CALLS = [
    ("POST", "/navigate", {}, "body.url", "missing"),
    ("POST", "/javascript/evaluate", {"code": ""}, "body.code", "string_too_short"),
    ("POST", "/javascript/execute", {"code": "1", "timeout": 0}, "body.timeout", "greater_than"),
    ("POST", "/dom/click", {"selector": "a", "timeout": 301}, "body.timeout", "less_than_equal"),
    ("POST", "/dom/click", {"selector": "a", "index": -1}, "body.index", "greater_than_equal"),
    ("POST", "/dom/query", {"selector": "a", "limit": 501}, "body.limit", "less_than_equal"),
    ("POST", "/dom/input", {"selector": "a", "value": 1}, "body.value", "string_type"),
    ("POST", "/dom/dispatch", {"selector": "a"}, "body.event", "missing"),
    (
        "POST",
        "/dom/listeners",
        {"id": "é" * 101, "selector": "a", "event": "b"},
        "body.id",
        "string_too_long",
    ),
    ("PUT", "/instrumentation", {"max_body_chars": 99}, "body.max_body_chars", "greater_than_equal"),
    ("POST", "/cookies/restore", {}, "body.cookies", "missing"),
    ("POST", "/cookie-snapshots", None, "body", "missing"),
    ("GET", "/events?limit=1001", None, "query.limit", "less_than_equal"),
    ("GET", "/events?after=-1", None, "query.after", "greater_than_equal"),
    ("GET", "/events?timeout=nan", None, "query.timeout", "float_parsing"),
]


def test_an_invalid_request_names_the_field_and_never_its_value(server, shared_session):
    cases = [(server.client, "POST", "/v1/sessions", *case) for case in INVALID_SESSIONS]
    for client, method, path, body, field, kind in [
        *cases,
        *((shared_session, *case) for case in INVALID_CALLS),
    ]:
        error = client.expect(422, method, path, body)
        assert error["errors"] == [{"field": field, "type": kind}]
        assert field in error["detail"] and "hunter2" not in json.dumps(error)


def test_a_request_may_be_spelt_as_shells_and_loose_clients_do(load):
    session = load("<p>á<p>b<p>c")
    body = '\ufeff{"selector": "p", "limit": "2", "unknown": 1}\r\n'.encode()
    answer = session.send(
        "POST", "/dom/query", body, headers={"Content-Type": "application/x-www-form-urlencoded"}
    )
    assert [element["text"] for element in answer.json["elements"]] == ["á", "b"]


def test_an_oversized_body_is_refused_before_it_is_sent(shared_session):
    answer = shared_session.send("POST", "/navigate", b"{}", headers={"Content-Length": str(65 << 20)})
    assert answer.status == 413 and "64 MB" in answer.json["detail"]
