"""`observe` waits for what the action set off, and for nothing else."""

import threading
import time

import pytest

from support import Response
from support.calls import failure, js

SHOW = "<p id=out>idle</p><script>const show = (text = 'done') => out.textContent = text</script>"


def observed(browser, **args):
    browser.call("snapshot")
    start = time.monotonic()
    result = browser.call("click", target="Go", observe=True, **args)
    return result, time.monotonic() - start


@pytest.mark.parametrize(
    "handler",
    [
        "show()",
        "setTimeout(show, '300')",
        "requestAnimationFrame(() => requestAnimationFrame(() => show()))",
        "fetch('/slow').then((it) => it.text()).then(show)",
        "setTimeout(async () => { await fetch('/slow'); await fetch('/slow'); setTimeout(show, 80) }, 80)",
        "const c = new MessageChannel(); let n = 0; "
        "c.port1.onmessage = () => ++n < 30 ? c.port2.postMessage(0) : show(); c.port2.postMessage(0)",
        "out.animate({opacity: [0, 1]}, 150).onfinish = () => show()",
        "location = '/next'",
        "let n = 0; window.onmessage = () => ++n < 4 ? postMessage(0) : fetch('/slow').then(() => show()); "
        "postMessage(0)",
        "const w = new Worker('/worker'); w.onmessage = () => show(); w.postMessage(0)",
        "const r = new FileReader(); r.onload = () => show(); r.readAsDataURL(new Blob([Array(1e6)]))",
        "new IntersectionObserver(() => fetch('/slow').then(() => show())).observe(out)",
    ],
)
def test_the_changes_include_work_that_ends_later(page, site, handler):
    site.route("/slow", lambda _: time.sleep(0.1) or "done")
    script = {"Content-Type": "text/javascript"}
    site.route(
        "/worker", lambda _: Response("onmessage = () => setTimeout(postMessage, 60, 0)", headers=script)
    )
    site.page(
        f"{SHOW}<script>onload = () => fetch('/slow').then((it) => it.text()).then(show)</script>", "/next"
    )
    result, _ = observed(page(f'{SHOW}<button onclick="{handler}">Go</button>'))
    assert "done" in result["changes"]["text"] and "settled" not in result


@pytest.mark.parametrize(
    "background",
    [
        "setInterval(() => clock.textContent = Date.now(), 10)",
        "(function tick() { clock.textContent = Date.now(); requestAnimationFrame(tick) })()",
        "(async () => { for (;;) { clock.textContent = Date.now(); "
        "await new Promise((go) => setTimeout(go, 5)) } })()",
        "fetch('/never')",
        "setInterval(() => fetch('/never'), 3)",
        "clock.animate({rotate: ['0deg', '360deg']}, {duration: 300, iterations: Infinity})",
        "onclick = () => setTimeout(() => show('gone'), 4000)",
        "onclick = () => navigator.sendBeacon('/never', 'clicked')",
    ],
)
def test_clocks_and_polls_are_not_waited_for(page, site, background):
    site.route("/never", lambda _: site.closed.wait() and "")
    browser = page(
        f"{SHOW}<p id=clock>0</p><button onclick='show()'>Go</button><script>{background}</script>"
    )
    result, seconds = observed(browser)
    assert "done" in result["changes"]["text"] and "settled" not in result and seconds < 1


def test_a_long_poll_that_the_action_renews_is_not_waited_for(page, site):
    news = threading.Semaphore(0)
    site.route("/poll", lambda _: "done" if news.acquire(timeout=5) else "")
    site.route("/say", lambda _: news.release() or time.sleep(0.1) or "")
    browser = page(f"""{SHOW}<button onclick="fetch('/say')">Go</button>
      <script>(async () => {{ for (let n = 0; ; n++)
        show(await (await fetch(`/poll?n=${{n}}`)).text()) }})()</script>""")
    site.wait_for("/poll")
    result, _ = observed(browser)
    news.release()
    assert "done" in result["changes"]["text"] and "settled" not in result


def test_a_request_that_never_ends_is_given_up_on(page, site):
    site.route("/never", lambda _: site.closed.wait() and "")
    result, _ = observed(
        page(f"{SHOW}<button onclick=\"show('saving'); fetch('/never')\">Go</button>"), timeout_ms=600
    )
    assert "saving" in result["changes"]["text"] and result["settled"] is False


def test_a_state_that_the_server_takes_back_is_a_failure(page, site):
    site.route("/save", lambda _: time.sleep(0.15) or "")
    browser = page("<input id=f type=checkbox onchange=\"fetch('/save').then(() => checked = false)\">")
    assert "did not become checked" in failure(browser, "check", target="#f", observe=True).message


def test_timers_work_for_the_page_as_they_did(page):
    browser = page("<p>")
    script = """new Promise((done) => {
      clearTimeout(setTimeout(done, 0, 'cleared'));
      setTimeout(function (a, b) { done([this === window, a, b, setTimeout.name]) }, '5', 1, 2) })"""
    assert js(browser, script) == [True, 1, 2, "setTimeout"]


def test_an_animation_in_a_shadow_tree_is_waited_for(page):
    fade = "p = host.shadowRoot.firstChild; p.animate({opacity: [1, 0]}, 150).onfinish = () => p.append('d')"
    html = (
        f'<div id=host><template shadowrootmode=open><p>close</p></template></div><button onclick="{fade}">Go'
    )
    assert "closed" in observed(page(html))[0]["changes"]["text"]


def test_a_toast_is_seen_before_its_time_runs_out(page):
    toast = "<div id=toast role=alert hidden>Payment failed<div id=bar style='height: 4px'></div></div>"
    show = "toast.hidden = false; bar.animate({width: ['100%', 0]}, 1400).onfinish = () => toast.remove()"
    assert "Payment failed" in observed(page(f'{toast}<button onclick="{show}">Go'))[0]["changes"]["text"]


def test_a_search_that_waits_after_every_key_is_seen_for_the_last(page):
    search = "clearTimeout(window.timer); timer = setTimeout(() => show(`found ${value}`), 60)"
    browser = page(f'{SHOW}<input id=f oninput="{search}">')
    result = browser.call("type", target="#f", text="abcde", delay_ms=90, observe=True)
    assert "found abcde" in result["changes"]["text"]


def test_a_stored_record_is_waited_for(page):
    browser = page(f"""{SHOW}<button>Go</button><script>
      const opening = indexedDB.open('notes')
      opening.onupgradeneeded = () => opening.result.createObjectStore('notes', {{autoIncrement: true}})
      const store = (left) => {{
        const saving = opening.result.transaction('notes', 'readwrite')
        saving.objectStore('notes').add('x'.repeat(1e6))
        saving.oncomplete = () => left ? store(left - 1) : show()
      }}
      onclick = () => store(3)</script>""")
    browser.call("wait", expression="opening.readyState === 'done' && !opening.transaction")
    assert "done" in observed(browser)[0]["changes"]["text"]


@pytest.mark.parametrize(("command", "args"), [("press", {"key": "End"}), ("click", {"target": "Down"})])
def test_what_a_scroll_loads_is_waited_for(page, site, command, args):
    site.route("/more", lambda _: time.sleep(0.1) or "done")
    load = "scrollY > 2000 && fetch('/more').then((it) => it.text()).then(show)"
    browser = page(f"""<style>html {{ scroll-behavior: smooth }}</style><a href=#out>Down</a>
      <div style='height: 3000px'></div>{SHOW}<script>onscroll = () => {load}</script>""")
    assert "done" in browser.call(command, observe=True, **args)["changes"]["text"]


def test_a_debounce_that_keeps_its_timer_is_seen_for_the_next_action(page):
    search = "window.timer ??= setTimeout(() => show(`found ${value}`), 600)"
    browser = page(f'{SHOW}<input id=f oninput="{search}">')
    browser.call("fill", target="#f", text="old")
    assert "found tea" in browser.call("fill", target="#f", text="tea", observe=True)["changes"]["text"]


def test_a_batch_waits_for_the_requests_of_its_earlier_steps(page, site):
    site.route("/slow", lambda _: time.sleep(0.4) or "done")
    load = "fetch('/slow').then((it) => it.text()).then(show)"
    browser = page(f'{SHOW}<button onclick="{load}">Go</button><button>Next</button>')
    steps = [{"command": "click", "target": target} for target in ("Go", "Next")]
    assert "done" in browser.call("batch", steps=steps, observe=True)["steps"][1]["data"]["changes"]["text"]


@pytest.mark.parametrize(
    "progress", ["setInterval(() => show(++n), 80)", "(function on() { show(++n); setTimeout(on, 80) })()"]
)
def test_progress_that_goes_on_is_not_called_settled(page, progress):
    result, seconds = observed(page(f'{SHOW}<button onclick="n = 0; {progress}">Go</button>'))
    assert result["settled"] is False and seconds < 1.4


def test_a_frame_that_never_loads_does_not_fail_the_click(page, site):
    site.route("/never", lambda _: site.closed.wait() and "")
    track = "show(); out.insertAdjacentHTML('afterend', '<iframe hidden src=/never></iframe>')"
    result, _ = observed(page(f'{SHOW}<button onclick="{track}">Go</button>'), timeout_ms=10_000)
    assert "done" in result["changes"]["text"]


def test_a_frames_own_slow_form_is_waited_for(page, site):
    site.route("/pay", lambda _: time.sleep(3.3) or "Paid")
    browser = page(f"<iframe src={site.page('<form action=/pay><button>Go</button></form>')}></iframe>")
    browser.call("click", target="Go")
    assert "Paid" in browser.call("snapshot")["text"]


def test_a_refusal_comes_with_what_the_page_said(page):
    browser = page(f"{SHOW}<input id=f type=checkbox onclick=\"show('Sign in first'); return false\">")
    error = failure(browser, "check", target="#f", observe=True)
    assert "Sign in first" in error.details["changes"]["text"] and "Sign in first" in str(error)


def test_idle_counts_from_the_last_action_and_ignores_a_stream(page, site):
    site.route("/news", lambda _: site.closed.wait() and "")
    site.page("done", "/search")
    search = "setTimeout(() => fetch('/search'), 300)"
    browser = page(f"<input id=f oninput=\"{search}\"><script>new EventSource('/news')</script>")
    browser.call("wait", idle=True)
    browser.call("fill", target="#f", text="tea")
    browser.call("wait", idle=True)
    assert len(site.received("/search")) == 1


def test_a_clock_that_one_action_starts_does_not_hold_up_the_next(page):
    browser = page(
        f"{SHOW}<p onclick='setInterval(() => {{}}, 750)'>Start</p><button onclick=show()>Go</button>"
    )
    browser.call("click", target="Start")
    result, seconds = observed(browser)
    assert "settled" not in result and seconds < 0.7


def test_a_ticker_is_not_taken_for_the_scroll_of_a_link(page):
    ticker = "<p id=news style='overflow: hidden; width: 99px'><span style='padding: 0 9999px'></span></p>"
    roll = "(function roll() { news.scrollLeft++; requestAnimationFrame(roll) })()"
    result, _ = observed(page(f"<a href=#/cart>Go</a>{ticker}<script>{roll}</script>"))
    assert "settled" not in result
