"""Cookies and saved logins, judged by what a server and a page's first script get."""

import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

from agent_dock import AgentDockError, Browser
from support import Response
from support.calls import failure, js

CHROMIUM = shutil.which("chromium-headless-shell")
IN_2040 = 2208988800
ITEMS = {"token": 'é😀"\n</script>', "clé": "1"}
WHO = "<script>document.title = JSON.stringify(['token', 'clé'].map(name => localStorage[name]))</script>"


@pytest.fixture
def login(site):
    """A page that sets an HttpOnly cookie, a lasting one and some localStorage."""
    site.page(WHO, "/who")
    cookies = ["sid=abc; HttpOnly; SameSite=Strict", "theme=dark; Max-Age=86400"]
    items = json.dumps(ITEMS).replace("</", "<\\/")
    script = f"<script>for (const item of Object.entries({items})) localStorage.setItem(...item)</script>"
    return site.route("/login", lambda _: Response(script, headers=[("Set-Cookie", it) for it in cookies]))


def assert_logged_in(site, title):
    assert sorted(site.received("/who")[-1].headers["Cookie"].split("; ")) == ["sid=abc", "theme=dark"]
    assert json.loads(title) == list(ITEMS.values())


def test_cookies_go_through_the_store(browser, site, other_site):
    cookies = [
        {"name": "sid", "value": "a=b", "url": site.url(), "httpOnly": True, "expires": "2040-01-01"},
        {"name": "far", "value": "1", "domain": "localhost"},
    ]
    assert browser.call("set_cookies", cookies=cookies) == {"restored": ["sid", "far"], "skipped": []}
    browser.call("open", url=site.page("<script>document.cookie = 'own=1'</script>", "/"))
    assert site.received("/")[0].headers["Cookie"] == "sid=a=b"
    assert js(browser, "document.cookie") == "own=1"
    own, sid = browser.call("cookies", url=site.url())["cookies"]
    assert (own["name"], own["expires"], sid["http_only"], sid["expires"]) == ("own", None, True, IN_2040)

    assert browser.call("clear_cookies", url=site.url())["count"] == 2
    browser.call("reload")
    assert site.received("/")[-1].headers["Cookie"] is None
    browser.call("open", url=other_site.page("", "/"))
    assert other_site.received("/")[0].headers["Cookie"] == "far=1"
    browser.call("clear_cookies")
    assert browser.call("cookies")["cookies"] == []


def test_a_bad_cookie_sets_none(page):
    browser = page("")
    cookies = [{"name": "good", "value": "1"}, {"name": "bad", "value": "s3cret\r\nX-Injected: 1"}]
    error = failure(browser, "set_cookies", cookies=cookies)
    assert "cookies[1]" in error.message and "s3cret" not in str(error)
    assert browser.call("cookies")["cookies"] == []


def test_a_login_is_in_force_before_the_first_request(browser, site, other_site, login, tmp_path):
    path = tmp_path / "login.json"
    browser.call("open", url=login)
    browser.call("open", url=other_site.page("<script>localStorage.setItem('length', 'odd')</script>"))
    requests = len(site.requests)
    assert browser.call("save_state", path=path) == {"path": str(path), "cookies": 2, "origins": 2}
    assert path.stat().st_mode & 0o777 == 0o600 and list(tmp_path.iterdir()) == [path]
    with Browser(state=path) as second:
        assert len(site.requests) == requests
        assert_logged_in(site, second.call("open", url=site.url("/who"))["title"])
        # An origin that this session has not visited is kept too.
        second.call("save_state", path=tmp_path / "again.json")
        assert (tmp_path / "again.json").read_text() == path.read_text()
        second.call("close")
        assert_logged_in(site, second.call("open", url=site.url("/who"))["title"])


def test_cookies_come_back_with_their_same_site(browser, site, tmp_path):
    browser.call("open", url=site.page("Hello", headers={"Set-Cookie": "sid=1"}))
    browser.call("save_state", path=tmp_path / "login.json")
    with Browser(state=tmp_path / "login.json") as second:
        assert second.call("cookies")["cookies"] == browser.call("cookies")["cookies"]


@pytest.mark.skipif(not CHROMIUM, reason="chromium-headless-shell is not installed")
def test_playwright_reads_and_writes_the_same_files(browser, site, login, tmp_path):
    ours, theirs = tmp_path / "ours.json", tmp_path / "theirs.json"
    browser.call("open", url=login)
    browser.call("save_state", path=ours)
    assert json.loads(ours.read_text())["version"] == 1
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=[offline])
        tab = chromium.new_context(storage_state=ours).new_page()
        tab.goto(site.url("/who"))
        assert_logged_in(site, tab.title())
        assert tab.evaluate("document.cookie") == "theme=dark"
        tab = chromium.new_context().new_page()
        tab.goto(login)
        tab.context.storage_state(path=theirs)
    browser.call("close")
    assert browser.call("load_state", path=theirs) == {"path": str(theirs), "cookies": 2, "origins": 1}
    assert_logged_in(site, browser.call("open", url=site.url("/who"))["title"])
    assert js(browser, "document.cookie") == "theme=dark"


NETSCAPE = f"# Netscape HTTP Cookie File\n\n#HttpOnly_.shop.test\tTRUE\t/\tTRUE\t{IN_2040}\tsid\tcafé\n"
EXPORTED = {
    "domain": "shop.test",
    "hostOnly": False,
    "name": "sid",
    "value": "café",
    "httpOnly": True,
    "secure": True,
}


TOO_LARGE = {"origin": "https://shop.test", "localStorage": [{"name": "a", "value": "é" * 3_000_000}]}


def export(**more):
    return json.dumps(
        [{**EXPORTED, "sameSite": "unspecified", "storeId": "0", **more}], ensure_ascii=False, indent=2
    )


def test_files_as_people_save_them(browser, tmp_path):
    expiries = [
        IN_2040 + 0.25,
        IN_2040 * 1000,
        str(IN_2040),
        "2040-01-01T01:00:00+01:00",
        "2040-01-01 00:00:00",
    ]
    expiries += ["Sun, 01 Jan 2040 00:00:00 GMT", "Sun, 01-Jan-2040 00:00:00 GMT", "2040-01-01 00:00:00 UTC"]
    expiries += ["Sunday, 01-Jan-40 00:00:00 GMT", "Sun Jan  1 00:00:00 2040"]
    expiries += ["Sun Jan 01 2040 01:00:00 GMT+0100 (Central European Standard Time)"]
    raw = {
        "Host raw": "https://.shop.test/",
        "Name raw": "sid",
        "Content raw": "café",
        "Send for raw": "true",
    }
    raw |= {"Expires": "01-01-2040 01:00:00", "Expires raw": str(IN_2040), "HTTP only raw": "true"}
    files = [
        NETSCAPE.encode(),
        NETSCAPE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        NETSCAPE.replace("\t", "    ").lower().replace("#httponly", "#HttpOnly").encode(),
        NETSCAPE.encode("utf-16"),
        json.dumps([raw]).encode(),
        f"\n{export(expirationDate=IN_2040)}\n".replace("\n", "\r\n").encode("utf-8-sig"),
        *(export(expires=expiry).encode() for expiry in expiries),
    ]
    expected = {"name": "sid", "value": "café", "domain": ".shop.test", "path": "/", "expires": IN_2040}
    expected |= {"secure": True, "http_only": True, "same_site": "Lax"}
    for content in files:
        (tmp_path / "cookies").write_bytes(content)
        assert browser.call("load_state", path=tmp_path / "cookies")["cookies"] == 1, content
        assert browser.call("cookies")["cookies"] == [expected], content
        browser.call("clear_cookies")


def test_an_expired_cookie_is_reported_and_deletes_nothing(browser, tmp_path):
    browser.call("set_cookies", cookies=[EXPORTED])
    (tmp_path / "old.json").write_text(export(expirationDate=1000, value="old"))
    reply = browser.call("load_state", path=tmp_path / "old.json")
    assert (reply["cookies"], reply["skipped"]) == (0, [{"name": "sid", "reason": "it has expired"}])
    assert browser.call("cookies")["cookies"][0]["value"] == "café"


def test_a_bad_file_names_the_place_and_changes_nothing(browser, tmp_path):
    path = tmp_path / "bad"
    for content, place in {
        NETSCAPE + "shop.test\ts3cret\n": "line 4",
        NETSCAPE + "shop.test\tTRUE\t/\tTRUE\t01/02/2040\ta\ts3cret\n": "line 4: its expiry",
        export()[:-3]: "line",
        json.dumps([EXPORTED, {"name": "a", "value": "s3cret"}]): "cookies[1]: needs a `domain`",
        json.dumps({"cookies": [EXPORTED], "origins": [{"origin": "s3cret"}]}): "origins[0]",
        json.dumps({"version": 2, "cookies": [EXPORTED]}): "version",
        json.dumps({"cookies": [EXPORTED], "origins": [TOO_LARGE]}, ensure_ascii=False): "5 MB",
        "": "empty",
    }.items():
        path.write_text(content)
        error = failure(browser, "load_state", path=path)
        assert error.code == "INVALID_ARGS" and place in error.message and "s3cret" not in str(error)
        assert browser.call("cookies")["cookies"] == []
    with pytest.raises(AgentDockError, match=r"absent\.json"):
        Browser(state=tmp_path / "absent.json")


def test_a_cookie_is_listed_as_soon_as_a_script_has_set_it(browser, site):
    browser.open(site.page(""))
    for n in range(30):
        js(browser, f"for (let at = 0; at <= 200; at++) document.cookie = `last={n}.${{at}}`")
        assert [cookie.value for cookie in browser.cookies().cookies] == [f"{n}.200"]
    assert "blob:" not in str(browser.network())


def stored(site, **items):
    held = [{"name": name, "value": value} for name, value in items.items()]
    return json.dumps({"origins": [{"origin": site.origin, "localStorage": held}]})


def test_storage_that_does_not_fit_beside_the_sessions_changes_nothing(browser, site, tmp_path):
    browser.call("open", url=site.page("<script>localStorage.own = 'x'.repeat(3e6)</script>"))
    (tmp_path / "big.json").write_text(stored(site, a="small", b="y" * 3_000_000))
    assert "5 MB" in failure(browser, "load_state", path=tmp_path / "big.json").message
    assert js(browser, "Object.keys(localStorage)") == ["own"]


def test_half_of_a_character_spoils_no_file(browser, site, tmp_path):
    (tmp_path / "cut.json").write_text(stored(site, cut="😀\ud83d", text="\\ud83d"))
    browser.call("load_state", path=tmp_path / "cut.json")
    browser.call("open", url=site.page(""))
    assert js(browser, "({...localStorage})") == {"cut": "😀\ufffd", "text": "\\ud83d"}
