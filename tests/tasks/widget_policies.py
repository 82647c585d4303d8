"""Policies for the tasks of widgets that scripts draw: jQuery UI, SVG, icons and small applications."""

import calendar
import math
import re

from form_policies import book
from player import solves


@solves("click-link", r'"(.*)"')
def click_link(player, name):
    player.click(player.all("clickable", name)[0])


@solves("click-dialog-2", r'"(.*)"')
def click_in_dialog(player, name):
    player.click(player.one("button", "Close" if name == "x" else name))


@solves("click-tab-2 click-tab-2-hard click-collapsible-2-nodelay", r'link "(.*)"')
def search_tabs(player, name):
    for tab in player.all("tab"):
        if "expanded" not in tab.states:
            player.click(tab)
        if links := player.all("clickable", name):
            return player.click(links[0])


@solves("click-collapsible")
def expand_section(player):
    player.do("expand", player.all("tab")[0])
    player.submit()


@solves("click-menu", r"Select (.*)")
def walk_menu(player, path):
    *parents, leaf = path.split(">")
    for name in parents:
        player.do("hover", player.one("menuitem", name), observe=True)
    player.click(player.one("menuitem", leaf))


@solves("navigate-tree", r'"(.*)"')
def walk_tree(player, name):
    opened = set()
    while not (found := player.all(name=name)):
        folder = next(node for node in player.all("clickable") if node.name and node.name not in opened)
        opened.add(folder.name)
        player.click(folder)
    player.click(found[0])


def slide(player, handle, steps):
    for _ in range(abs(steps)):
        player.do("press", handle, key="ArrowRight" if steps > 0 else "ArrowLeft")


@solves("use-slider use-slider-2", r"(?:Select |\[)([-\d,]+)")
def set_sliders(player, values):
    shown = player.read(r"(?m)^-?\d+$")
    handles = [node for node in player.all("clickable") if "handle" in node.description]
    for handle, now, wanted in zip(handles, shown, values.split(","), strict=False):
        slide(player, handle, int(wanted) - int(now))
    player.submit()


@solves("use-spinner", r"Select (-?\d+)")
def spin(player, number):
    up, down = (player.one("button", f"ui-icon-triangle-1-{way}") for way in "ns")
    for _ in range(abs(int(number))):
        player.click(up if int(number) > 0 else down)
    player.submit()


def complete(player, field, start, fits):
    player.do("type", field, text=start, observe=True)
    player.click(next(node for node in player.all("clickable") if fits(node.name)))


@solves("use-autocomplete", r'starts with "(.*?)"(?: and ends with "(.*)")?')
def autocomplete(player, start, end):
    complete(
        player, player.one("textbox"), start, lambda name: name.startswith(start) and name.endswith(end or "")
    )
    player.submit()


def pick_date(player, field, date):
    month, day, _ = map(int, date.split("/"))
    player.click(field)
    names = list(calendar.month_name)
    while (shown := names.index(player.read(r"([A-Z][a-z]+)\s2016")[0])) != month:
        player.click(player.one(name="Prev" if shown > month else "Next"))
    player.click(player.one("link", str(day)))


@solves("choose-date-nodelay", r"Select (.*) as")
def choose_date(player, date):
    pick_date(player, player.one("textbox"), date)
    player.submit()


@solves("book-flight-nodelay", r"the (\w+) one-way flight from: (.*) to: (.*) on (.*)\.")
def book_flight(player, kind, origin, destination, date):
    *places, day = player.all("textbox")
    for field, place in zip(places, (origin, destination), strict=True):
        complete(player, field, place, lambda name, place=place: place in name)
    pick_date(player, day, date)
    player.click(player.one("button", "Search"))
    book(player, kind == "cheapest", min)


@solves("drag-box")
def drag_box(player):
    player.do("drag", player.one(name="s"), to=player.one(name="L"))
    player.submit()


def move(player, name, place):
    items = player.all("listitem")
    player.do("drag", next(item for item in items if item.text() == name), to=items[place])


@solves("drag-items", r"Drag (\S+) (?:to the )?(top|bottom|up|down|\d)")
def reorder(player, name, where):
    now = [item.text() for item in player.all("listitem")].index(name)
    places = {"top": 0, "bottom": -1, "up": now - 1, "down": now + 1}
    move(player, name, places[where] if where in places else int(where) - 1)


@solves("drag-items-grid", r"Drag (\S+) (.*)\.")
def reorder_grid(player, name, where):
    now = [item.text() for item in player.all("listitem")].index(name)
    if "by one" in where:
        place = now + {"up": -3, "down": 3, "left": -1, "right": 1}[where.split()[0]]
    else:
        place = 4 + sum(
            {"top": -3, "bottom": 3, "left": -1, "right": 1}.get(word, 0) for word in where.split()
        )
    move(player, name, place)


@solves("drag-sort-numbers")
def sort_numbers(player):
    for place in range(3):
        rest = player.all("listitem")[place:]
        least = min(rest, key=lambda item: int(item.text()))
        if least is not rest[0]:
            player.do("drag", least, to=rest[0])
    player.submit()


@solves("resize-textarea", r"the (width|height) is (smaller|larger)")
def resize(player, side, change):
    hint, axis = ("e-resize", "dx") if side == "width" else ("s-resize", "dy")
    player.do("drag", player.one("clickable", hint), **{axis: 20 if change == "larger" else -20})
    player.submit()


@solves("ascending-numbers")
def ascend(player):
    """The first click hides the other numbers under squares, so they are found again by their places."""

    def place(node):
        return node.bounds["x"], node.bounds["y"]

    for number in sorted(player.all("clickable", bounds=True), key=lambda node: node.name):
        squares = player.all("clickable", bounds=True)
        distances = [math.dist(place(square), place(number)) for square in squares]
        player.click(squares[distances.index(min(distances))])


@solves("grid-coordinate", r"(\(.*\))")
def click_point(player, point):
    player.click(player.one("clickable", point))


@solves("find-greatest")
def turn_cards(player):
    cards, numbers = player.all("clickable"), []
    for card in cards:
        player.click(card)
        numbers.append(int(player.read(r"(?m)^\d+$")[0]))
    player.click(cards[numbers.index(max(numbers))])
    player.submit()


@solves("phone-book", r"Find (\S+) in the contact book and click on their (\w+)")
def phone_book(player, name, detail):
    while player.one("heading").name != name:
        player.click(player.one("link", ">"))
    player.click(player.all("clickable")[["phone", "email", "address"].index(detail)])


def after(player, start, name):
    """For each node whose text has `start` as a word, the next one with that name or hint."""
    nodes = player.all()[1:]
    places = [
        at for at, node in enumerate(nodes) if re.search(rf"(?<!\S){re.escape(start)}(?!\S)", node.name)
    ]
    return [next(node for node in nodes[at:] if name in (node.name, node.description)) for at in places]


@solves("email-inbox", r'by (\S+) and (?:reply.*"(.*)"|forward.* to (.*)\.|click the (\w+) icon)')
def handle_email(player, sender, reply, recipient, icon):
    if icon:
        return player.click(after(player, sender, icon)[0])
    player.click(next(node for node in player.all("clickable") if node.text().split()[:1] == [sender]))
    player.click(player.one("clickable", "Reply" if reply else "Forward"))
    player.fill(player.all("textbox")[0], reply or recipient)
    player.click(player.one("clickable", "send-reply" if reply else "send-forward"))


@solves("social-media", r'user (\S+), click on the "(.*)" button')
def act_on_post(player, user, action):
    if action in ("Reply", "Retweet", "Like"):
        return player.click(after(player, user, action.lower())[0])
    player.click(after(player, user, "more")[0])
    player.click(next(node for node in player.all("clickable") if node.name.startswith(action)))


@solves("social-media-all", r'"(.*)" button on all posts by (\S+)')
def act_on_posts(player, action, user):
    for button in after(player, user, action.lower()):
        player.click(button)
    player.submit()


@solves("order-food", r"one of each item: (.*)|Order (\d+) items that are (.*)")
def order_food(player, names, count, kind):
    for wanted in names.split(", ") if names else [kind] * int(count):
        player.click(after(player, wanted.strip(), "+")[0])
    player.click(player.one("button", "Order!"))


@solves("terminal", r"extension (\.\S+)|no file extension")
def delete_file(player, extension):
    def run(command):
        player.do("type", player.one("textbox"), text=command)
        player.do("press", None, key="Enter")

    run("ls")
    files = player.read(r"\$ ls (.*) user\$")[0].split()
    run("rm " + next(file for file in files if (file.endswith(extension) if extension else "." not in file)))
