PAGE = """<input id=field disabled><p role=status id=note></p>
<div role=menu id=menu hidden><div role=menuitem>Cut</div></div>
<div id=cover style="position: fixed; top: 0; width: 400px; height: 100px"></div>"""


def test_every_mode_of_ad_wait(build, run, site):
    assert run(build("tests/c/wait.c"), site.page(PAGE)) == ""
