"""What words become, and what is printed."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from support import ROOT

FORM = """<title>Log in</title><form action=/in><label>Email <input name=q id=q></label></form>
<button onclick="this.after('Bem-vindo')">Entrar</button>"""


def test_a_task_from_open_to_submit(dock, site):
    url = site.page(FORM)
    assert dock("open", url.removeprefix("http://")) == f'{url} "Log in"'
    ref = re.search(r'(e\d+) textbox "Email"', dock("snapshot"))[1]
    assert '+ "Bem-vindo"' in dock("click", "Entrar")
    assert "Bem-vindo" not in dock("click", "Entrar", "--no-observe")
    assert '= "chá"' in dock("fill", ref, "chá")
    assert "/in?q=green+tea" in dock("fill", "#q", "green tea", "--submit")
    assert site.wait_for("/in").query == {"q": "green tea"}


@pytest.mark.parametrize(
    "text", ["", "007", "true", "-5", "-x y", "--dashes", '{"a": 1}', "a,b", "$HOME `id` '\"\\"]
)
def test_text_is_typed_as_it_was_given(dock, site, text):
    dock("open", site.page("<input value=old>"))
    dock("fill", "input", text, "--no-observe")
    assert json.loads(dock("eval", "document.querySelector('input').value")) == text


def test_text_can_come_from_standard_input_or_after_two_dashes(dock, site):
    dock("open", site.page("<textarea></textarea>"))
    value = "document.querySelector('textarea').value"
    dock("fill", "textarea", "--stdin", stdin="one\ntwo\n")
    assert dock.data("eval", "--stdin", stdin=value)["value"] == "one\ntwo"
    assert "no option '--stdn'" in dock.run("fill", "textarea", "--stdn").stderr
    dock("fill", "textarea", "--", "--json")
    assert dock("eval", value) == '"--json"'


def test_a_failure_names_its_cause_and_the_next_step(dock, site):
    dock("open", site.page("<button>Buy</button><button>Buy</button>"))
    cause, *candidates, step = dock.fails("click", "Buy").splitlines()
    assert cause.startswith("AMBIGUOUS_TARGET: ")
    assert "ref" in step
    refs = re.findall(r'(e\d+) button "Buy"', "\n".join(candidates))
    assert len(refs) == 2
    dock("click", refs[1])

    assert "snapshot" in dock.fails("wait", "--text", "Sold", "--timeout=0").splitlines()[-1]

    result = dock.run("click", "Sell", "--timeout-ms=0", "--json")
    assert (result.returncode, json.loads(result.stdout)["error"]["code"]) == (1, "ELEMENT_NOT_FOUND")


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("snapshto", "'snapshot'"),
        ("screenshot --ful", "--full"),
        ("click Sign in", "quotes"),
        ("fill Email", "`text` is missing"),
        ("snapshot --max-chars lots", "must be a number"),
        ("batch '[{'", "must be JSON"),
    ],
)
def test_bad_usage_is_explained_and_does_nothing(dock, words, advice):
    before = set(dock.directory.iterdir())
    assert advice in dock.fails(*shlex.split(words), status=2)
    error = json.loads(dock.run("--json", *shlex.split(words)).stdout)["error"]
    assert error["code"] == "INVALID_ARGS"
    assert set(dock.directory.iterdir()) == before


def test_relative_paths_are_the_callers(dock, tmp_path):
    dock("open", "about:blank")
    (tmp_path / "my page.html").write_text("<title>Here</title>")
    assert '"Here"' in dock("open", "my page.html", cwd=tmp_path)
    dock("screenshot", "out/a.png", cwd=tmp_path)
    assert Image.open(tmp_path / "out/a.png").size == (1280, 720)


def test_a_picture_without_a_path_is_saved_and_not_printed(dock):
    dock("open", "about:blank")
    path = Path(re.search("saved (.*)", dock("screenshot"))[1])
    assert (Image.open(path).format, path.stat().st_mode & 0o777) == ("PNG", 0o600)


def test_a_page_cannot_drive_the_terminal_or_forge_a_line(dock, site):
    dock("open", site.page(r"<script>console.log('\x1b[2Jone\nerror two \x9b')</script>"))
    logged = dock("console", "--text", "one").splitlines()
    assert logged[:-1] == [r'log "\u001b[2Jone\nerror two \u009b"']


def test_a_blank_page_points_to_the_console_where_old_errors_are_set_apart(dock, site):
    dock("open", site.page("<script>mountApp()</script>", path="/app"))
    assert "`console`" in dock("snapshot")
    assert "mountApp" in dock("console").splitlines()[-2]
    site.page("<script>console.log('mounted')</script>", path="/app")
    dock("reload")
    old, divider, new, _ = dock("console", "--text", "mount").splitlines()
    assert ("mountApp" in old, "before the current page" in divider, new) == (True, True, 'log "mounted"')


def test_habitual_forms_work(dock, site):
    dock(
        "goto",
        site.page(
            "<p style='height: 300vh'>Prose</p><button onclick='window.said = prompt(`Who?`)'>Ask</button>"
        ),
    )
    assert "Prose" not in dock("snapshot", "-i")
    assert dock.data("wait", "30")["elapsed_ms"] >= 30
    dock("scroll", "down", "200")
    assert dock("eval", "scrollY") == "200"
    for answer, said in [(["accept", "Ann"], '"Ann"'), (["dismiss"], "null")]:
        assert 'prompt "Who?"' in dock("click", "Ask")
        dock("dialog", *answer)
        assert dock("eval", "said") == said


def test_other_tools_words_do_the_same_here_or_get_a_tip(dock, site):
    dock("navigate", site.page("<h1>Shop</h1><footer><button ondblclick=missing()>Twice</button></footer>"))
    assert "Shop" not in dock("snapshot", "-c", "-s", "footer") + dock("snapshot", "footer")
    dock("dblclick", "Twice", "--timeout", "9000")
    assert "missing" in dock("errors")
    assert dock("get", "text", "h1") == dock("get", "h1")
    dock("wait", "--fn", "document.title = 'Named'")
    assert '"Named"' in dock("get", "title")
    dock("tab", "new", "about:blank")
    assert len(dock("tab").splitlines()) == 2
    dock("tab", "close")
    assert dock.data("wait", "0.05s")["elapsed_ms"] >= 50
    ref = re.search(r"e\d+", dock("find", "Twice"))[0]
    assert dock.data("screenshot", f"@{ref}")["width"] < 100
    assert "get TARGET" in dock.fails("is", "visible", "h1", status=2)
    assert "own target" in dock.fails("find", "text", "Twice", "click", status=2)
    for foreign in ["getByRole('link')", "role=link", "//a", "a:has-text('Cart')"]:
        assert "plain CSS" in dock.fails("click", foreign, "--timeout=0")


def test_every_action_prints_what_changed(dock, site, command_table):
    (dock.directory / "a.txt").write_text("a")
    url = site.page("""<p id=log style="position: fixed; right: 0"></p>
        <input id=text value=old><input id=off type=checkbox><input id=on type=checkbox checked>
        <input id=file type=file><select><option>S<option>L</select>
        <details><summary>Shut</summary></details><details open><summary>Ajar</summary></details>
        <div style="height: 300vh"></div>
        <script>for (const type of "mouseover focusin click input keydown keyup scroll toggle".split(" "))
          addEventListener(type, () => log.textContent = `heard ${Math.random()}`, true)</script>""")
    lines = """hover #text, focus #off, click #text, fill #text new, type #text er, clear #text,
        press a, key_down Shift, key_up Shift, check #off, uncheck #on, toggle #on, expand Shut,
        collapse Ajar, select select L, upload #file a.txt, drag #text #on, scroll bottom"""
    actions = [line.split() for line in lines.split(",")]
    observing = {
        command["name"] for command in command_table if "observe" in command["arguments"]["properties"]
    }
    assert {words[0] for words in actions} == observing - {"dialog", "batch"}
    dock("open", url)
    dock("snapshot")
    for words in actions:
        assert re.search(rf'^{words[0]} (done|sent).*^\+ "heard', dock(*words), re.DOTALL | re.MULTILINE)


def test_an_answer_to_a_dialog_prints_what_followed(dock, site):
    site.page("Deleted", path="/delete")
    remove = "confirm('Sure?') && fetch('/delete').then(reply => reply.text()).then(text => this.after(text))"
    dock("open", site.page(f'<button onclick="{remove}">Delete</button>'))
    dock("click", "Delete")
    assert "Deleted" in dock("dialog", "accept")


def test_every_command_and_argument_of_the_table_is_in_the_help(dock, command_table):
    overview = dock("--help")
    for command in command_table:
        assert f"\n  {command['name']} " in overview
    completions = dock("completions", "bash")
    for command in command_table:
        for name in command["arguments"]["properties"]:
            assert f"--{name.replace('_', '-')}" in completions.replace("--no-", "--")
    assert "--full-page" in dock("screenshot", "--help")
    assert not dock.run("--version").stderr


def test_bash_completes_verbs(dock):
    script = f"""{dock("completions", "bash")}
        COMP_WORDS=(agent-dock snaps) COMP_CWORD=1
        $(complete -p agent-dock | grep -o '_agent\\S*') agent-dock snaps agent-dock
        echo ${{COMPREPLY[@]}}"""
    assert subprocess.run(["bash"], input=script, text=True, capture_output=True).stdout == "snapshot\n"


def test_the_commands_in_the_skill_file_parse(fresh):
    skill = fresh("skill") + "\n"
    assert skill == (ROOT / "skills/agent-dock/SKILL.md").read_text()
    examples = re.findall(r"(?:^|`)agent-dock ([^`\n]+)", skill, re.MULTILINE)
    assert len(examples) > 20
    fresh("open", "about:blank")
    for words in (shlex.split(example, comments=True) for example in examples):
        if words[0] not in ("doctor", "--help"):
            # The name is checked once the rest has parsed.
            assert "session name" in fresh.fails("--session", "?", *words)


def test_doctor_passes_here(fresh):
    assert "ok      page: " in fresh("doctor")


def test_doctor_names_the_fix(fresh):
    result = fresh.run("doctor", env={"PATH": "/nowhere", "AGENT_DOCK_SANDBOX": "0"})
    assert result.returncode == 1
    assert re.search(r"FAILED +browser: .*Xvfb.*\n +.*apt-get install xvfb", result.stdout)
    result = fresh.run("doctor", "--json", env={"AGENT_DOCK_LIBRARY": "/nowhere/lib.so"})
    assert "AGENT_DOCK_LIBRARY" in json.loads(result.stdout)["error"]["suggestion"]


def test_short_forms_of_sizes_points_distances_and_times(dock, site):
    page = "<body onclick='at = [event.x, event.y]' style='height: 5000px; position: relative'>"
    dock("open", site.page(f"{page}<footer style='position: absolute; bottom: 0'>End</footer>"))
    dock("resize", "500x400")
    dock("click", "30", "40")
    dock("scroll", "300")
    dock("scroll", "-100")
    assert dock("eval", "[innerWidth, innerHeight, at, scrollY]") == "[500,400,[30,40],200]"
    dock("scroll", "to", "footer")
    assert int(dock("eval", "scrollY")) > 4000
    assert re.match(r"e\d+ contentinfo ", dock("wait", "footer", "--timeout", "20s"))
    assert dock.data("wait", "--ms", "0.05s")["elapsed_ms"] >= 50
    dock("screenshot", "-o", "short.png")
    assert Image.open(dock.directory / "short.png").size == (500, 400)
    assert "one JSON object" in dock.fails("page_exec", "DOM.getBoxModel", "selector=p", status=2)
    dock("close")
