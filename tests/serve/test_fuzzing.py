"""Schemathesis against the server's own OpenAPI description."""

import os
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.version_info < (3, 11), reason="Schemathesis needs Python 3.11")

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "4"))
PAGE = "<a href=#top>Top</a><input><select><option>A</select><button>Go</button>"


def tamed(value, own_url):
    """Whatever names a server names the test's own, and no call waits long."""
    if isinstance(value, list):
        return [tamed(item, own_url) for item in value]
    if not isinstance(value, dict):
        return value
    value = {name: tamed(member, own_url) for name, member in value.items()}
    for name, member in value.items():
        if name in ("url", "proxy") and member and isinstance(member, str):
            value[name] = own_url
        elif name in ("timeout", "timeout_ms") and type(member) in (int, float):
            value[name] = min(member, 0.05 if name == "timeout" else 50)
    return value


def test_no_request_gets_500_and_every_reply_is_as_described(serve, site, tmp_path, monkeypatch):
    monkeypatch.setenv("HYPOTHESIS_STORAGE_DIRECTORY", str(tmp_path / "hypothesis"))
    import hypothesis
    import schemathesis
    from schemathesis.specs.openapi import checks

    # Through the proxy, even an address that `tamed` misses reaches only the site.
    server = serve("--proxy", site.origin)
    api = schemathesis.openapi.from_url(f"{server.client.base_url}/openapi.json")
    session, statuses = server.create(url=site.url()), set()

    def send(case):
        if "session_id" in case.path_parameters:
            case.path_parameters["session_id"] = session.prefix.rpartition("/")[2]
        if isinstance(case.body, dict):
            limit = {"timeout_ms": 50} if "/commands/" in case.path else {"timeout": 0.05}
            case.body = tamed({**limit, **case.body}, site.origin)
        case.query = tamed(case.query, site.origin)
        response = case.call(headers={"Authorization": f"Bearer {server.client.token}"})
        assert response.status_code != 500, (case.method, case.path, case.body, response.text)
        case.validate_response(
            response, checks=[checks.status_code_conformance, checks.response_schema_conformance]
        )
        statuses.add(response.status_code)
        if (case.path, response.status_code) == ("/v1/sessions", 201):
            server.client.expect(200, "DELETE", f"/v1/sessions/{response.json()['session_id']}")

    settings = hypothesis.settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    for result in api.get_all_operations():
        session.send("POST", "/javascript/execute", {"code": f"document.body.innerHTML = '{PAGE}'"})
        cases = hypothesis.strategies.one_of(map(result.ok().as_strategy, schemathesis.GenerationMode))
        settings(hypothesis.given(cases)(send))()
        if session.send("GET").json.get("state") != "running":
            session = server.create(url=site.url())
    assert {200, 201, 404, 422} <= statuses
    status, log = server.stop()
    assert status == 0 and "ERROR" not in log, log
