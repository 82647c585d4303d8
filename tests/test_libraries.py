"""Actions on widgets that other people wrote. Each test asserts on the app's own state."""

import pytest

from support.acting import note_of, refused, verified
from support.calls import failure, js
from support.snapshots import ref_of, text_of

EDITOR = {"role": "textbox"}


@pytest.mark.parametrize("app", ["react-form", "vue-form"])
def test_a_controlled_form_holds_what_was_entered(visit, apps, app):
    browser = visit(apps.url(app))
    verified(browser, "fill", target="Name", text="Zoë")
    verified(browser, "type", target="Name", text=" Li")
    verified(browser, "fill", target="Notes", text="one\ntwo")
    assert browser.call("fill", target="Code", text="ab1")["post_state"]["value"] == "AB1"
    assert "rejected" in failure(browser, "fill", target="Fixed", text="new").message
    verified(browser, "fill", target="Born", text="1990-05-17")
    verified(browser, "fill", target="Volume", text="70")
    verified(browser, "select", target="Size", values="L")
    verified(browser, "check", target="Gift")
    verified(browser, "check", target="Cash")
    assert "did not become checked" in failure(browser, "check", target="Stuck").message
    assert js(browser, "({...state})") == {
        "name": "Zoë Li", "code": "AB1", "notes": "one\ntwo", "born": "1990-05-17",
        "volume": "70", "size": "L", "gift": True, "pay": "Cash",
    }  # fmt: skip


@pytest.mark.parametrize("app", ["radix", "mui"])
def test_selects_and_a_dialog(visit, apps, app):
    browser = visit(apps.url(app))
    verified(browser, "select", target="Fruit", values="Pear")
    assert failure(browser, "select", target="Fruit", values="Fig").details["options"] == [
        "Apple",
        "Pear",
        "Plum",
    ]
    search = ref_of(
        browser.call("fill", target="Search", text="a", observe=True)["changes"]["text"], 'textbox "Search"'
    )
    dialog = browser.call("click", target="Edit", observe=True)["changes"]["text"]
    refused(browser, "fill", target=search, text="behind")
    verified(browser, "fill", target=ref_of(dialog, 'textbox "Street"'), text="High St")
    verified(browser, "select", target=ref_of(dialog, "combobox"), values="Floor 70")
    verified(browser, "click", target="Done")
    verified(browser, "fill", target=search, text="b")
    assert js(browser, "state") == {"Fruit": "Pear", "Street": "High St", "Floor": "Floor 70"}


def test_the_other_controls_of_mui(visit, apps):
    browser = visit(apps.url("mui"))
    verified(browser, "select", target="Toppings", values=["Egg", "Corn"])
    verified(browser, "select", target="City", values="Lyons")
    verified(browser, "select", target="City", values="Lyon")
    verified(browser, "select", target="Stops", values=["Oslo", "Rome"])
    verified(browser, "check", target="Alerts")
    verified(browser, "fill", target="Volume", text="65")
    verified(browser, "check", target="4 Stars")
    assert js(browser, "state") == {
        "Toppings": ["Egg", "Corn"], "City": "Lyon", "Stops": ["Oslo", "Rome"],
        "Alerts": True, "Volume": 65, "Stars": 4,
    }  # fmt: skip


def test_a_virtual_list_never_calls_the_wrong_person(visit, apps):
    browser = visit(apps.url("virtual-list"))
    browser.call("wait", text="Person 3")

    def button_of(text, person):
        return ref_of(text.partition(f"Person {person}")[2].partition("Person")[0], 'button "Call"')

    third = button_of(text_of(browser), 3)
    verified(browser, "click", target=third)
    verified(browser, "scroll", target="#box", dy=4000)
    assert refused(browser, "click", target=third).code == "STALE_REF"
    verified(browser, "click", target=button_of(text_of(browser), 104))
    assert js(browser, "called") == [3, 104]


@pytest.mark.parametrize("command", ["fill", "type"])
def test_a_mask_is_reported_and_is_no_failure(visit, apps, command):
    browser = visit(apps.url("masks"))
    for name, text in {"Phone": "5551234567", "Card": "1234567812345678", "Amount": "1234.5"}.items():
        assert "reformatted" in note_of(browser.call(command, target=name, text=text))
    assert js(browser, "Object.values(masks).map((it) => it.unmaskedValue)") == [
        "15551234567",
        "1234567812345678",
        "1234.5",
    ]
    for name in ["Card", "Amount"]:
        browser.call("clear", target=name)
        assert "rejected" in failure(browser, command, target=name, text="words").message


@pytest.mark.parametrize("app", ["codemirror", "prosemirror"])
def test_an_editor_ends_up_with_the_text(visit, apps, app):
    browser = visit(apps.url(app))
    text = "if (a) {\n  b('é😀')\n\n}"
    verified(browser, "fill", target=EDITOR, text=text)
    assert js(browser, "content()") == text
    verified(browser, "type", target=EDITOR, text=" and\nmore")
    assert js(browser, "content()") == f"{text} and\nmore"
    long = "\n".join(f"line {n}" for n in range(500))
    browser.call("fill", target=EDITOR, text=long)
    assert js(browser, "content()") == long
    verified(browser, "clear", target=EDITOR)
    assert js(browser, "content()") == ""
