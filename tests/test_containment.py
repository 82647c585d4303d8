"""What a page cannot do to the page agent, the machine or the person."""

import contextlib
import json
import ssl
import subprocess

import pytest

from agent_dock import AgentDockError, Browser
from support import Response, Site, eventually
from support.calls import failure, js
from support.desktop import Desktop
from support.snapshots import ref_of, text_of

FORM = "<label>Name <input name=who></label><button>Send</button>"


def submit(browser, site):
    shown = text_of(browser)
    assert "Name" in browser.call("read")["text"]
    browser.call("fill", target=ref_of(shown, 'textbox "Name"'), text="Ann")
    browser.call("click", target="Send")
    assert site.wait_for("/sent").query["who"] == "Ann"


def test_a_page_finds_no_trace_of_the_agent(page, other_site):
    frame = other_site.page("<button>Inner</button>")
    browser = page(f"""<script>heard = []; addEventListener('message', event => heard.push(event.data), true)
        </script><iframe src={frame}></iframe>""")
    assert 'button "Inner"' in text_of(browser)
    assert js(browser, "[typeof webkit, typeof ipc, typeof running, heard]") == [*["undefined"] * 3, []]


def test_forged_messages_change_nothing(page, other_site):
    forge = """<script>
        webkit = { messageHandlers: { agentDock: { postMessage: () => Promise.resolve('1 {}') } } };
        running = { document };
        for (const type of ['pagehide', 'DOMContentLoaded', 'paste']) dispatchEvent(new Event(type));
        for (const text of ['agent-dock frame 1', 'x 1 {"value":"Forged"}']) postMessage(text, '*');
        </script>"""
    browser = page(
        f"{forge}<button>Outer</button><iframe src={other_site.page(f'{forge}<p>Inner')}></iframe>"
    )
    shown = text_of(browser)
    assert ("Outer" in shown, "Inner" in shown, "Forged" in shown) == (True, True, False)


def test_replaced_built_ins_do_not_break_us(page, site):
    browser = page(f"""<form action=/sent>{FORM}</form><script>
        const broken = () => {{ throw 'broken' }}, define = Object.defineProperty, all = [];
        for (const owner of [JSON, Object, Reflect, Math, Promise, Array, Date, window, ...[Object, Array,
            String, Map, WeakMap, Set, Promise, Function, EventTarget, Node, Element, HTMLElement,
            HTMLInputElement, Document].map(type => type.prototype)])
          for (const name of Object.getOwnPropertyNames(owner)) all.push({{ owner, name }});
        const trap = {{ __proto__: null, get: broken, set: broken }};
        for (let n = 0; n < all.length; n++) try {{ define(all[n].owner, all[n].name, trap) }} catch {{}}
        </script>""")
    browser.call("screenshot")
    submit(browser, site)


def test_a_page_reads_no_local_file(page, site, visit, tmp_path):
    (tmp_path / "secret.js").write_text("found = 'the secret'")
    secret = (tmp_path / "secret.js").as_uri()
    reads = f"""<iframe src={secret}></iframe><script>onload = async () => window.read = [
        await fetch('{secret}').then(response => response.text(), () => null),
        document.querySelector('iframe').contentDocument?.body.textContent || null]</script>"""
    redirect = site.route("/redirect", lambda _: Response.redirect(secret))
    browser = page(f"{reads}<script src={secret}></script><a href={secret}>Link</a>")
    assert eventually(lambda: js(browser, "window.read")) == [None, None]
    for button in ("left", "middle"):
        browser.call("click", target="Link", button=button)
    assert js(browser, "typeof found") == "undefined"
    assert "the secret" not in text_of(browser)
    assert [window["url"][:4] for window in browser.call("windows")["windows"]] == ["http"]
    # The engine ends a process that tries.
    assert failure(browser, "open", url=redirect).code in ("PAGE_CRASHED", "NAVIGATION_FAILED")

    (tmp_path / "page.html").write_text(reads)
    browser = visit((tmp_path / "page.html").as_uri())
    assert eventually(lambda: js(browser, "window.read")) == [None, None]


def test_a_page_launches_no_program(start_host, site, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    (data / "applications").mkdir()
    entry = f"[Desktop Entry]\nType=Application\nName=Mark\nExec=touch {data}/launched\n"
    (data / "applications/mark.desktop").write_text(entry)
    (data / "mimeapps.list").write_text("[Default Applications]\nx-scheme-handler/mark=mark.desktop\n")
    host = start_host(XDG_DATA_HOME=str(data), XDG_CONFIG_HOME=str(data))
    host.open(
        site.page("""<iframe src=mark:frame></iframe><a href=mark:link>Link</a>
        <button onclick="window.open('mark:popup')">Popup</button>""")
    )
    effects = host.run("browser.call('click', target='Popup')\nbrowser.call('click', target='Link')")[
        "effects"
    ]
    redirect = site.route("/away", lambda _: Response.redirect("mark:redirect"))
    with pytest.raises(AgentDockError, match=r"mark:redirect|/away"):
        host.run(f"browser.call('open', url={redirect!r})")
    assert host.finish() == (0, "")
    assert not (data / "launched").exists()
    assert [effect["url"] for effect in effects if effect["kind"] == "external_link"] == ["mark:link"]


def test_a_bad_certificate_fails_with_the_reason(page, tmp_path):
    pem = tmp_path / "server.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=other.localhost"
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    with Site("localhost", tls=context) as secure:
        browser = page("")
        error = failure(browser, "open", url=secure.page("Secret"))
        assert "not signed by a known authority and is for another host" in error.message
        assert js(browser, f"fetch('{secure.url()}', {{ mode: 'no-cors' }}).then(() => 1, () => 0)") == 0
        with Browser(allow_hosts=["localhost"]) as limited:
            assert failure(limited, "open", url=error.details["url"]).message == error.message
        assert not secure.requests


@pytest.mark.parametrize(
    "request_",
    [
        "navigator.mediaDevices.getUserMedia({ video: true, audio: true })",
        "navigator.mediaDevices.getDisplayMedia()",
        "new Promise((allowed, denied) => navigator.geolocation.getCurrentPosition(allowed, denied))",
        "Notification.requestPermission().then(answer => answer == 'granted' || Promise.reject())",
        "new Promise((allowed, denied) => { document.onpointerlockchange = allowed;"
        " document.addEventListener('pointerlockerror', denied); document.body.requestPointerLock() })",
    ],
    ids=["camera", "screen", "location", "notifications", "pointer"],
)
def test_requests_for_the_persons_things_are_denied_at_once(page, request_):
    ask = f"(async () => {request_})().then(() => 'allowed', () => 'denied').then(it => document.title = it)"
    browser = page(f'<button onclick="{ask}">Ask</button>')
    browser.call("click", target="Ask")
    assert eventually(lambda: js(browser, "document.title")) == "denied"


NATIVE = """<body style="margin: 0"><form><input required title=Tip list=list id=text>
<datalist id=list><option>one</datalist>
<input type=date id=date><input type=color id=color><input type=file id=file>
<select id=choice><option>a<option>b</select>
<button id=send>Send</button></form><button id=run onclick="eval(window.script)">Run</button>"""
NATIVE_SCRIPTS = [
    *(f"{field}.showPicker()" for field in ("text", "date", "color", "file", "choice")),
    "document.body.requestFullscreen()",
    "document.body.requestPointerLock()",
    "print()",
    "screen.orientation.lock('portrait').catch(() => screen.orientation.unlock())",
    "window.VideoEncoder?.isConfigSupported({codec: 'vp8', width: 64, height: 64})",
    "navigator.getGamepads(); speechSynthesis.speak(new SpeechSynthesisUtterance('a'))",
    "text.reportValidity()",
    "window.open('', '', 'popup,width=99999,height=99999').focus()",
    "moveTo(5, 5); resizeTo(99999, 99999); blur(); focus()",
]


def test_native_widgets_neither_show_nor_crash_the_host(start_host, site):
    with Desktop() as desktop:
        host = start_host(DISPLAY=desktop.display)
        host.open(site.page(NATIVE))
        steps = [
            ("press", {"target": "css=#text", "key": key}) for key in ("o", "ArrowDown", "Control+.", "Menu")
        ]
        steps += [("click", {"target": f"css=#{name}"}) for name in ("text", "date", "color", "file", "send")]
        for script in NATIVE_SCRIPTS:
            steps += [
                ("eval", {"expression": f"window.script = {script!r}"}),
                ("click", {"target": "css=#run"}),
            ]
        noticed = {}
        for command, args in steps:
            with contextlib.suppress(AgentDockError):
                host.run(f"browser.call({command!r}, timeout_ms=2000, **{args!r})")
            host.run("browser.call('snapshot')")
            noticed |= {str(args): seen} if (seen := desktop.disturbances()) else {}
        host.run("browser.call('close')")
        host.run("browser.call('open', url='about:blank')")
        assert (noticed, host.finish()) == ({}, (0, ""))


def test_a_saved_login_is_never_a_page(browser, site, tmp_path):
    markup, file = "<script>document.title='Ran'</script>", tmp_path / "state.html"
    browser.call("set_cookies", cookies=[{"name": "note", "value": markup, "url": site.url()}])
    browser.call("save_state", path=str(file))
    assert json.loads(file.read_text())["cookies"][0]["value"] == markup
    assert browser.call("open", url=str(file))["title"] == ""


def test_an_upload_is_the_file_that_was_named(page, tmp_path):
    (tmp_path / "a%20b.txt").write_text("named")
    (tmp_path / "a b.txt").write_text("another")
    browser = page("<input type=file id=chosen>")
    browser.call("upload", target="css=input", files=[str(tmp_path / "a%20b.txt")])
    assert js(browser, "chosen.files[0].text()") == "named"
