"""Policies for the tasks of native controls, text and tables."""

import re
from datetime import datetime

from player import solves

ORDINAL = r"(\d+)(?:st|nd|rd|th)"


@solves("click-button unicode-test", r'"(.*)" button')
def click_button(player, name):
    player.click(player.all("button", name)[0])


@solves("click-checkboxes click-checkboxes-large click-option", r"Select (.*) and click Submit")
def tick(player, names):
    for node in player.all():
        if node.role in ("checkbox", "radio") and node.name in names.split(", "):
            player.do("check", node)
    player.submit()


@solves("choose-list click-scroll-list", r"Select (.*) from the (scroll )?list")
def choose(player, names, is_multiple):
    role, values = ("listbox", names.split(", ")) if is_multiple else ("combobox", [names])
    player.do("select", player.one(role), values=values)
    player.submit()


@solves("enter-text enter-password", r'"(.*)"')
def enter_text(player, text):
    for field in player.all("textbox"):
        player.fill(field, text)
    player.submit()


@solves("enter-text-2", r'"(.*)" in all (upper|lower)')
def type_in_case(player, text, case):
    player.do("type", player.one("textbox"), text=getattr(text, case)())
    player.submit()


@solves("enter-date", r"Enter (.*) as")
def enter_date(player, date):
    player.fill(player.one("type=date"), f"{datetime.strptime(date, '%m/%d/%Y'):%Y-%m-%d}")
    player.submit()


@solves("enter-time", r"Enter (.*) as")
def enter_time(player, time):
    player.fill(player.one("type=time"), f"{datetime.strptime(' '.join(time.split()), '%I:%M %p'):%H:%M}")
    player.submit()


@solves("focus-text-2", ORDINAL)
def focus(player, place):
    player.click(player.all("textbox")[int(place) - 1])


@solves("copy-paste copy-paste-2", rf"(?:{ORDINAL} text area|textarea)")
def copy_and_paste(player, place):
    fields = sorted(player.all("textbox"), key=lambda field: not field.value)
    player.do("press", fields[int(place or 1) - 1], key="Control+a")
    player.do("press", None, key="Control+c")
    player.do("press", fields[-1], key="Control+v")
    player.submit()


@solves("login-user", r'"(.*)" and the password "(.*)"')
def log_in(player, *texts):
    for field, text in zip(player.all("textbox"), texts, strict=True):
        player.fill(field, text)
    player.click(player.one("button"))


@solves("form-sequence-3", r'Choose (.*) from the dropdown.*"(.*)"')
def choose_then_click(player, option, button):
    player.do("select", player.one("combobox"), values=[option])
    player.click(player.one("button", button))


@solves("multi-orderings", r"for (.*) movies directed by (.*) from year (\d+)")
def search_movies(player, genre, director, year):
    texts = {"Genre": genre, "Director": director, "Year": year}
    for row in player.all("row"):
        label, *_, field = row.inside()
        player.fill(field, texts[label.text().strip(":")])
    player.click(player.one("clickable", "Submit"))


def table_of(player):
    cells = [cell.text() for cell in player.all("cell")]
    return dict(zip(cells[::2], cells[1::2], strict=True))


@solves("read-table", r"value of (.*) into")
def read_table(player, key):
    player.answer(table_of(player)[key])


@solves("find-word", rf"(?:{ORDINAL}|last) word")
def find_word(player, place):
    player.answer(player.all("text")[1].name.split()[int(place or 0) - 1].strip("."))


@solves("scroll-text")
def last_word(player):
    player.answer(player.all("textbox")[0].value.split()[-1].strip("."))


@solves("scroll-text-2", r"to the (top|bottom)")
def scroll_text(player, edge):
    player.do("scroll", player.one("textbox"), to=edge)
    player.submit()


@solves("sign-agreement", r'(?:name "(.*)" then press "(.*)"|cancel button)')
def sign(player, name, button):
    if name:
        terms, field = player.all("textbox")
        player.do("scroll", terms, to="bottom")
        player.fill(field, name)
    player.click(player.one("button", button or "Cancel"))


@solves("guess-number")
def guess(player):
    low, high = 0, 9
    while low <= high:
        middle = (low + high) // 2
        player.fill(player.one("spinbutton"), str(middle))
        player.submit()
        hints = player.read("lower|higher")
        if not hints:
            return
        low, high = (low, middle - 1) if hints == ["lower"] else (middle + 1, high)


@solves("odd-or-even")
def odd_or_even(player):
    numbers = player.read(r"(?m)^-?\d+$")
    buttons = zip(player.all("button", "Even"), player.all("button", "Odd"), strict=True)
    for number, pair in zip(numbers, buttons, strict=False):
        player.click(pair[int(number) % 2])
    player.submit()


def book(player, by_price, pick):
    """Books the offer with the least or greatest price or duration."""
    buttons = [button for button in player.all("button") if "$" in button.name]
    prices = [int(button.name.split("$")[1]) for button in buttons]
    minutes = [60 * int(hours) + int(rest) for hours, rest in player.read(r"(\d+)h (\d+)m")]
    measures = prices if by_price else minutes
    player.click(buttons[measures.index(pick(measures))])


@solves("buy-ticket", r"with the (.*) (cost|duration)")
def buy_ticket(player, extreme, measure):
    book(player, measure == "cost", min if extreme in ("cheapest", "shortest") else max)


@solves("search-engine", rf'"(.*)" and press.* {ORDINAL} search')
def search(player, words, place):
    player.fill(player.one("textbox"), words)
    player.click(player.one("button", "Search"))
    page, index = divmod(int(place) - 1, 3)
    player.click(player.one("link", str(page + 1)))
    player.click([link for link in player.all("link") if re.match(r"[A-Z]", link.name)][index])


@solves("highlight-text")
def highlight(player):
    player.click(player.all("text")[1], count=3)
    player.submit()
