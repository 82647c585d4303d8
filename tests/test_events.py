"""The event log's cursor, listeners and the mutation watcher."""

from concurrent.futures import ThreadPoolExecutor

from support import Response, eventually
from support.calls import failure, js
from support.events import first, payloads


def test_a_cursor_skips_nothing(browser, site):
    browser.call("open", url=site.page("<script>for (let n = 0; n < 250; n++) console.log(n)</script>"))
    seen, reply = [], {"next": 0, "more": True}
    while reply.get("more"):
        reply = browser.call("events", kinds=["console"], after=reply["next"], limit=70)
        seen += [event["payload"]["text"] for event in reply["events"]]
    assert seen == [str(n) for n in range(250)]
    everything = browser.call("events", limit=5000)["events"]
    assert [event["sequence"] for event in everything] == list(range(1, len(everything) + 1))
    assert everything[0]["timestamp"].endswith("+00:00")
    assert browser.call("events", after=reply["next"])["events"] == []


def test_the_log_is_bounded_and_says_what_went(browser, site):
    url = site.page("<script>for (let n = 0; n < 3000; n++) console.log(n)</script>")
    for _ in range(2):
        browser.call("open", url=url)
    reply = browser.call("events", limit=5000)
    assert len(reply["events"]) == 5000
    assert reply["events"][0]["sequence"] == reply["oldest_sequence"] == reply["next"] - 4999
    assert f"before {reply['oldest_sequence']}" in reply["dropped"]
    assert "dropped" not in browser.call("events", after=reply["oldest_sequence"] - 1)


def test_the_log_has_a_byte_limit(browser, site):
    site.route("/big", lambda _: "x" * 1_000_000)
    browser.call("instrument", capture_response_bodies=True, max_body_chars=1_000_000)
    browser.call("open", url=site.page(""))
    js(browser, "for (let n = 0; n < 18; n++) await (await fetch('/big')).text()")
    assert "16 MB" in eventually(lambda: browser.call("console").get("dropped"))


def test_a_long_poll(page):
    browser = page("")
    after = browser.call("events")["next"]
    assert browser.call("console", after=after, wait_ms=20)["events"] == []
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(browser.call, "console", after=after, text="wanted", wait_ms=20_000)
        js(browser, "console.log('other'); setTimeout(() => console.log('wanted'), 30)")
        assert [event["payload"]["text"] for event in poll.result()["events"]] == ["wanted"]


def test_lifecycle_dialogs_and_downloads(browser, site):
    site.route(
        "/file", lambda _: Response("a,b", headers={"Content-Disposition": "attachment; filename=a.csv"})
    )
    url = site.page("<button onclick=\"confirm('Sure?')\">Ask</button><a href=/file>Get</a>")
    browser.call("open", url=url)
    steps = payloads(browser, "events", kinds=["lifecycle"])
    assert [step["event"] for step in steps] == ["before_load", "navigated", "loaded", "ready"]
    assert steps[-1]["url"] == url
    browser.call("click", target="Ask")
    browser.call("dialog", accept=True)
    assert first(browser, "events", {"kinds": ["dialog"]}, event="opened")["message"] == "Sure?"
    browser.call("click", target="Get")
    assert first(browser, "events", {"kinds": ["download"]}, state="completed")["path"].endswith("a.csv")
    browser.call("close")
    assert [it["event"] for it in payloads(browser, "events", kinds=["lifecycle"])].count("closed") == 1


def test_a_listener_survives_navigation_and_reaches_frames(browser, site, other_site):
    browser.call("listen", id="buy", selector="button.buy", event="click")
    inner = other_site.page("<button class=buy><b>Inner</b></button>")
    early = "<button class=buy id=early>Early</button><script>early.click()</script>"
    browser.call("open", url=site.page(f"{early}<button>Other</button><iframe src={inner}></iframe>"))
    browser.call("click", target="Other")
    browser.call("click", target="Inner")
    heard = payloads(browser, "events", kinds=["dom"])
    assert [(it["listener_id"], it["target"]["text"], it["data"]["isTrusted"]) for it in heard] == [
        ("buy", "Early", False),
        ("buy", "Inner", True),
    ]
    assert heard[1]["url"] == inner
    assert browser.call("unlisten", id="buy") == {"removed": True, "id": "buy"}
    assert browser.call("unlisten", id="buy")["removed"] is False
    browser.call("click", target="Inner")
    browser.call("reload")
    assert payloads(browser, "events", kinds=["dom"]) == heard


def test_a_listener_is_replaced_throttled_and_keeps_secrets(page):
    browser = page("<input type=password>")
    browser.call("listen", id="keys", selector="input", event="keydown")
    browser.call("listen", id="keys", selector="input", event="input", debounce_ms=60_000)
    assert failure(browser, "listen", id="keys", selector="<<", event="input").code == "INVALID_ARGS"
    for text in ["§§§", "§§"]:
        browser.call("fill", target="css=input", text=text)
    (heard,) = payloads(browser, "events", kinds=["dom"])
    assert heard["event"] == "input" and "§" not in str(heard)


def test_mutations_within_a_selector_survive_navigation(page):
    browser = page("<ul id=cart title=empty></ul><p id=clock></p>")
    browser.call("instrument", mutations=True, mutation_selector="#cart")
    browser.call("reload")
    js(browser, "clock.append('tick'); cart.title = 'full'; cart.innerHTML = '<li>Tea</li>'")
    (change,) = payloads(browser, "events", kinds=["mutation"])
    attribute, children = change["records"]
    assert (attribute["attribute_name"], attribute["old_value"], change["truncated"]) == (
        "title",
        "empty",
        False,
    )
    assert [(node["tag"], node["text"]) for node in children["added"]] == [("li", "Tea")]
    js(browser, "for (let n = 0; n < 500; n++) cart.append('x')")
    assert len(first(browser, "events", truncated=True)["records"]) == 100


def test_watchers_reach_shadow_trees_and_hear_their_root_replaced(page):
    shadow = "<template shadowrootmode=open><label>Gift <input type=checkbox></label></template>"
    browser = page(f"<main><div id=cart>{shadow}</div></main><p id=clock></p>")
    browser.call("instrument", mutations=True, mutation_selector="#cart")
    browser.call("listen", id="ticks", selector="input", event="change")
    browser.call("check", target="Gift")
    js(browser, "clock.append('tick'); cart.shadowRoot.append('inside')")
    js(browser, "cart.outerHTML = '<ul id=cart></ul>'")
    assert [it["event"] for it in payloads(browser, "events", kinds=["dom"])] == ["change"]
    inside, replaced = (it["records"] for it in payloads(browser, "events", kinds=["mutation"]))
    assert [it["added"][0]["text"] for it in inside] == ["inside"]
    assert [it["added"][0]["tag"] for it in replaced] == ["ul"]


def test_a_listener_hears_events_that_do_not_reach_the_window(page, site):
    svg = Response("<svg xmlns='http://www.w3.org/2000/svg'/>", headers={"Content-Type": "image/svg+xml"})
    picture = site.route("/photo", lambda _: svg)
    browser = page("<button>Go</button><img id=photo><div style='height: 3000px'></div>")
    wanted = {"mouseenter": "button", "load": "img", "scroll": "body"}
    for event, selector in wanted.items():
        browser.call("listen", id=event, selector=selector, event=event)
    browser.call("hover", target="Go")
    js(browser, f"photo.src = '{picture}'; scrollTo(0, 500)")
    eventually(
        lambda: sorted(it["event"] for it in payloads(browser, "events", kinds=["dom"])) == sorted(wanted)
    )


def test_mutations_within_a_selector_in_a_shadow_tree(page):
    browser = page("<div id=host><template shadowrootmode=open><p id=cart>0</p></template></div>")
    browser.call("instrument", mutations=True, mutation_selector="#cart")
    js(browser, "host.shadowRoot.firstChild.textContent = 'One item'")
    eventually(lambda: "One item" in str(payloads(browser, "events", kinds=["mutation"])))
