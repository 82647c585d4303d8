"""Downloads are reported, land whole under safe names, and overwrite nothing."""

import os
import threading
from pathlib import Path

import pytest

from agent_dock import Browser
from support import Response, eventually
from support.calls import failure


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "new földer 100%"


@pytest.fixture
def saver(folder):
    with Browser(download_dir=folder) as session:
        yield session


def attachment(site, path, name, body=b"data", **headers):
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Type": "text/csv", **headers}
    return site.route(path, lambda _: Response(body, headers=headers))


def saved(browser, result):
    *_, effect = [effect for effect in result["effects"] if effect["kind"] == "download"]
    assert not [effect for effect in result["effects"] if effect["kind"] in ("navigation_failed", "popup")]
    download = browser.call("downloads", wait=True)["downloads"][effect["id"] - 1]
    assert download["state"] == "completed", download
    return Path(download["path"])


def test_every_kind_of_download(saver, site, other_site, folder):
    report = attachment(site, "/report", "report.csv")
    site.route("/plain.txt", lambda _: Response("plain", headers={"Content-Type": "text/plain"}))
    site.route("/raw.zip", lambda _: Response(b"PK\0\1", headers={"Content-Type": "application/zip"}))
    site.route("/paper.pdf", lambda _: Response(b"%PDF-1.4", headers={"Content-Type": "application/pdf"}))
    site.route("/moved", lambda _: Response.redirect(attachment(other_site, "/far", "far.csv")))
    home = site.page("""
        <a href=/paper.pdf>Paper</a> <a href=/moved>Moved</a> <a href=/moved download>Forwarded</a>
        <button onclick="location = 'data:application/zip,bytes'">Assigned</button>
        <a href=/report>Attached</a> <a href=/report target=_blank>Tab</a> <a href=/raw.zip>Raw</a>
        <a href=/plain.txt download=notes.txt>Named</a>
        <a href="data:text/plain,inline" download=inline.txt>Data</a>
        <a href=/report target=frame>Framed</a> <iframe name=frame></iframe>
        <form method=post action=/report><button>Posted</button></form>
        <button onclick="const a = document.createElement('a'); a.download = 'made.json';
            a.href = window.URL.createObjectURL(new Blob(['{}']));
            a.click(); window.URL.revokeObjectURL(a.href)">Blob</button>""")
    assert saved(saver, saver.call("open", url=report)) == folder / "report.csv"
    saver.call("open", url=home)
    expected = {
        "Attached": ("report (1).csv", b"data"),
        "Tab": ("report (2).csv", b"data"),
        "Framed": ("report (3).csv", b"data"),
        "Posted": ("report (4).csv", b"data"),
        "Paper": ("paper.pdf", b"%PDF-1.4"),
        "Moved": ("far.csv", b"data"),
        "Forwarded": ("far (1).csv", b"data"),
        "Assigned": ("zip,bytes.zip", b"bytes"),
        "Raw": ("raw.zip", b"PK\0\1"),
        "Named": ("notes.txt", b"plain"),
        "Data": ("inline.txt", b"inline"),
        "Blob": ("made.json", b"{}"),
    }
    for link, (name, content) in expected.items():
        path = saved(saver, saver.call("click", target=link))
        assert (path, path.read_bytes()) == (folder / name, content), link
    assert saved(saver, saver.call("open", url=report)).name == "report (5).csv"
    assert [window["url"] for window in saver.call("windows")["windows"]] == [home]
    assert len(list(folder.iterdir())) == len(expected) + 2


def test_names_are_safe_and_nothing_is_overwritten(saver, site, folder, tmp_path):
    folder.mkdir()
    (folder / "mine.tar.gz").write_text("mine")
    (folder / "link.txt").symlink_to(tmp_path / "elsewhere")
    names = ["mine.tar.gz", "link.txt", "../up.txt", ".profile", "-rf", "..", "x" * 400 + ".pdf"]
    paths = [saved(saver, saver.call("open", url=attachment(site, "/file", name))) for name in names]
    assert [path.name for path in paths[:2]] == ["mine (1).tar.gz", "link (1).txt"]
    assert all(path.parent == folder and path.name[0] not in ".-" for path in paths)
    assert paths[-1].suffix == ".pdf"
    assert (folder / "mine.tar.gz").read_text() == "mine"
    assert list(tmp_path.iterdir()) == [folder]


def test_a_slow_download_has_no_name_until_it_is_whole(saver, site, folder):
    rest = threading.Event()

    def body():
        yield b"a" * 5000
        rest.wait()
        yield b"b"

    [effect] = saver.call("open", url=attachment(site, "/slow", "slow.csv", body()))["effects"]
    assert effect["state"] == "in_progress"
    error = failure(saver, "downloads", wait=True, timeout_ms=0)
    assert (error.code, error.details["downloads"][0]["state"]) == ("TIMEOUT", "in_progress")
    assert not (folder / "slow.csv").exists()
    saver.call("close_window")
    rest.set()
    assert saver.call("downloads", wait=True)["downloads"][0]["bytes"] == 5001
    assert (folder / "slow.csv").stat().st_size == 5001


def test_a_failed_download_says_why_and_leaves_nothing(saver, site, folder):
    cut = attachment(
        site, "/cut", "cut.csv", b"a" * 5000, **{"Content-Length": "9000", "Connection": "close"}
    )
    huge = attachment(site, "/huge", "huge.csv", b"a" * 5000, **{"Content-Length": str(5 << 30)})
    for url in (cut, huge):
        saver.call("open", url=url)
    cut, huge = saver.call("downloads", wait=True)["downloads"]
    assert (cut["state"], huge["state"]) == ("failed", "failed")
    assert "4 GiB" in huge["reason"]
    eventually(lambda: not list(folder.iterdir()))


def test_a_folder_that_cannot_be_made_is_named(saver, site, folder):
    folder.write_text("a file")
    saver.call("open", url=attachment(site, "/file", "a.csv"))
    assert str(folder) in saver.call("downloads", wait=True)["downloads"][0]["reason"]


def test_each_session_has_its_own_folder_by_default(browser, site):
    path = saved(browser, browser.call("open", url=attachment(site, "/file", "a.csv")))
    assert path.parent.parent == Path(os.environ["AGENT_DOCK_HOME"], "downloads")
    with Browser() as other:
        assert other.call("downloads")["directory"] != str(path.parent)
