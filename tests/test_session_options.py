"""How a session presents itself, and that it does so alone."""

import base64
import io

import pytest
from PIL import Image

from agent_dock import AgentDockError, Browser
from support import Response
from support.calls import failure, js

IS_DARK = "matchMedia('(prefers-color-scheme: dark)').matches"


def test_user_agent_and_locale_beside_a_plain_session(site, browser):
    url = site.page("<script>onlanguagechange = () => document.title = 'changed'</script>", "/")
    seen = "await fetch('/ask');"
    seen += "[navigator.userAgent, navigator.language, (1234.5).toLocaleString(), document.title]"
    browser.call("open", url=url)
    with Browser(user_agent="Teapot/1.0 (test)", locale="de_de.UTF-8") as german:
        german.call("open", url=url)
        assert site.received("/")[-1].headers["Accept-Language"].startswith("de-DE,de")
        for _ in range(2):
            assert js(german, seen) == ["Teapot/1.0 (test)", "de-DE", "1.234,5", ""]
            headers = site.received("/ask")[-1].headers
            assert (headers["User-Agent"], headers["Accept-Language"][:5]) == ("Teapot/1.0 (test)", "de-DE")
            assert js(browser, seen)[1:] == ["en-US", "1,234.5", ""]
            headers = site.received("/ask")[-1].headers
            assert "WebKit" in headers["User-Agent"] and headers["Accept-Language"].startswith("en-US")


def test_color_scheme_beside_a_plain_session(site, browser):
    url = site.page("<style>@media (prefers-color-scheme: dark) { html { background: #000 } }</style>")
    browser.call("open", url=url)
    with Browser(color_scheme="dark") as dark:
        dark.call("open", url=url)
        for session, is_dark in [(dark, True), (browser, False), (dark, True), (browser, False)]:
            assert picture(session).getpixel((5, 5))[0] == (0 if is_dark else 255)
            assert js(session, IS_DARK) is is_dark


def picture(browser):
    return Image.open(io.BytesIO(base64.b64decode(browser.call("screenshot")["base64"])))


@pytest.mark.parametrize("scale", [2, 3])
def test_scale_keeps_css_pixels(site, page, scale):
    plain = page("")
    far = "<button style='position: fixed; right: 0; bottom: 0' onclick=\"this.append('!')\">Far</button>"
    with Browser(scale=scale, viewport={"width": 400, "height": 300}) as browser:
        browser.call("open", url=site.page(far))
        matches = f"matchMedia('(width: 400px) and (resolution: {scale}dppx)').matches"
        assert js(browser, f"[devicePixelRatio, innerWidth, innerHeight, {matches}]") == [
            scale,
            400,
            300,
            True,
        ]
        assert picture(browser).size == (400 * scale, 300 * scale)
        browser.call("click", target="Far")
        assert js(browser, "document.body.innerText") == "Far!"
        assert browser.call("resize", width=501, height=333) == {"width": 501, "height": 333}
        assert js(plain, "devicePixelRatio") == 1


@pytest.mark.parametrize(
    ("typed", "sent"), [("me:p%40ss", "me:p@ss"), ("me:50%x", "me:50%x"), ("token", "token:")]
)
def test_a_proxy_carries_only_its_own_session(site, other_site, browser, typed, sent):
    url = other_site.page("<title>Direct</title>", "/page")
    login = "Basic " + base64.b64encode(sent.encode()).decode()

    def proxy(request):
        if request.headers["Proxy-Authorization"] == login:
            return "<title>Proxied</title>"
        return Response("", 407, {"Proxy-Authenticate": 'Basic realm="proxy"'})

    # A proxy is asked for the whole URL.
    site._routes[url] = proxy
    with Browser(proxy=f"{typed}@127.0.0.1:{site.port}") as proxied:
        assert proxied.call("open", url=url)["title"] == "Proxied"
        assert not other_site.requests
        assert browser.call("open", url=url)["title"] == "Direct"
        site.close()
        assert failure(proxied, "open", url=url).code == "NAVIGATION_FAILED"
        assert len(other_site.received("/page")) == 1


@pytest.mark.parametrize(
    "option",
    [
        {"user_agent": "a\r\nX-Injected: 1"},
        {"user_agent": "Bot/1.0 +https://example.test/bot"},
        {"locale": "German, please"},
        {"scale": 1.5},
        {"color_scheme": "blue"},
        {"proxy": "ftp://me:s3cret@127.0.0.1:1"},
        {"proxy": "http://me:s3cret@127.0.0.1:99999"},
    ],
)
def test_a_bad_option_is_named(option):
    with pytest.raises(AgentDockError) as caught:
        Browser(**option)
    assert caught.value.code == "INVALID_ARGS"
    assert next(iter(option)) in caught.value.message and "s3cret" not in str(caught.value)
