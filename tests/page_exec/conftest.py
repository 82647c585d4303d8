"""Pages for the `page_exec` commands. Approvals are in test_confirm.py."""

import pytest

from support.inspector import Inspector


@pytest.fixture(scope="module")
def _session(tmp_path_factory):
    with Inspector(unattended=True, download_dir=tmp_path_factory.mktemp("downloads")) as session:
        yield session


@pytest.fixture
def show(_session, site):
    def open_page(html, **options):
        _session.open(site.page(html, **options))
        _session("DOM.clearSelection")
        return _session

    return open_page


@pytest.fixture
def framed(show, site, other_site):
    inner = site.page("<title>Inner</title><p>inner")
    far = other_site.page(
        f"<title>Far</title><p>far</p><input><iframe src={inner}></iframe><script>who='far'</script>"
    )
    near = site.page("<title>Near</title><p>near<script>who='near'</script>")
    return show(
        f"<p>top</p><iframe name=far src={far} width=400 height=300></iframe>"
        f"<iframe name=near src={near}></iframe>"
    )
