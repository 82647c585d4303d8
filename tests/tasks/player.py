"""All that a policy has: snapshots, and actions on what they show. It has no scripts and no selectors."""

import re
from dataclasses import dataclass, field

from support.snapshots import nodes_of

POLICIES = {}
ACTIONS = {"check", "click", "drag", "expand", "fill", "hover", "press", "scroll", "select", "type"}


def solves(tasks, goal=""):
    """Makes a function the tasks' policy. It gets a player, and the groups of `goal` in the wording."""

    def register(policy):
        POLICIES.update(dict.fromkeys(tasks.split(), (goal, policy)))
        return policy

    return register


@dataclass
class Node:
    role: str
    name: str = ""
    ref_id: str = ""
    value: str = ""
    description: str = ""
    context: str = ""
    states: list = field(default_factory=list)
    bounds: dict = field(default_factory=dict)
    children: list = field(default_factory=list)

    @classmethod
    def of(cls, tree):
        return cls(**{key: value for key, value in tree.items() if key in cls.__annotations__})

    def inside(self):
        return [Node.of(tree) for child in self.children for tree in nodes_of(child)]

    def text(self):
        return " ".join(node.name for node in [self, *self.inside()] if node.name)


class Player:
    def __init__(self, browser):
        self._browser = browser

    def page(self, **options):
        return Node.of(self._browser.call("snapshot", format="tree", **options)["tree"])

    def all(self, role=None, name=None, **options):
        """The nodes below the task's wording. The role `clickable` is as in the text format."""
        nodes = self.page(**options).inside()
        return [
            node
            for node in nodes
            if role in (None, node.role, *node.states) and name in (None, node.name, node.description)
        ]

    def one(self, role=None, name=None):
        [node] = self.all(role, name)
        return node

    def goal(self):
        return self.all("text")[0].name

    def read(self, pattern):
        """What the pattern finds in the text below the task's wording."""
        return re.findall(pattern, "\n".join(node.name for node in self.all()[1:]))

    def do(self, action, target, **args):
        """A target is a node, or words that a snapshot has shown."""
        assert action in ACTIONS
        args = {key: _target(value) for key, value in args.items()}
        return self._browser.call(action, target=_target(target), **args)

    def click(self, target, **args):
        return self.do("click", target, **args)

    def fill(self, target, text):
        assert self.do("fill", target, text=text)["disposition"]["delivery"] != "delivered_unverified"

    def submit(self):
        self.click(self.one("button", "Submit"))

    def answer(self, text):
        """Fills the last field, and submits."""
        self.fill(self.all("textbox")[-1], str(text))
        self.submit()


def _target(target):
    if not isinstance(target, Node):
        return target
    return target.ref_id or f"text={target.name}"
