"""The package's methods and result classes."""

import itertools
import json
import keyword
import textwrap

from codegen.schema import Field, Schema, alternatives, arguments, fields, prose, result

NOTICE = "# Generated from the command table by scripts/generate.\n"
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
# Arguments whose strings may be paths.
PATHS = {"path", "files", "har", "state", "download_dir"}
# The results that are more than a Record.
BASES = {"snapshot": "Text", "read": "Text", "screenshot": "Image", "pdf": "File"}
# The commands whose method returns one field, so that `if browser.eval(...)` means what it says.
BARE = {"eval": "value"}


def union(forms: list[Schema], names: list[str]) -> str:
    """`names` holds the annotation of each form that is not a constant."""
    constants = ", ".join(dict.fromkeys(json.dumps(form["const"]) for form in forms if "const" in form))
    members = sorted(dict.fromkeys([f"Literal[{constants}]"] * bool(constants) + names), key="None".__eq__)
    return "Any" if "Any" in members else " | ".join(members)


def optional(annotation: str) -> str:
    return annotation if annotation == "Any" or annotation.endswith("| None") else f"{annotation} | None"


def input_type(schema: Schema, is_path: bool) -> str:
    def name(form: Schema) -> str:
        match form.get("type"):
            case "array" if is_path:
                return "str | PathLike[str] | Sequence[str | PathLike[str]]"
            case "array":
                return f"Sequence[{input_type(form.get('items', {}), is_path)}]"
            case "object":
                return "dict[str, Any]"
            case "string" if is_path:
                return "str | PathLike[str]"
        return SCALARS.get(form.get("type", ""), "Any")

    forms = alternatives(schema)
    return union(forms, [name(form) for form in forms if "const" not in form])


def docstring(paragraphs: list[str], indent: str) -> str:
    text = "\n\n".join(filter(None, paragraphs)).replace("\\", "\\\\").replace('"""', "'''")
    closing = "\n" if "\n" in text or text.endswith('"') else ""
    return textwrap.indent(f'"""{text}{closing}"""\n', indent) if text else ""


def described(listed: list[Field]) -> str:
    lines = (f"{field.name}: {field.description}" for field in listed if field.description)
    return "\n".join(textwrap.fill(line, 100, subsequent_indent="    ") for line in lines)


def identifier(name: str) -> str:
    return name + "_" * keyword.iskeyword(name)


class Results:
    """The classes that the result schemas need, by name."""

    def __init__(self) -> None:
        self.classes: dict[str, str] = {}
        self._shapes: dict[str, object] = {}

    def annotation(self, schema: Schema, root: Schema) -> str:
        def name(form: Schema) -> str:
            if "$ref" in form:
                title = form["$ref"].rpartition("/")[2]
                target = root if title == "#" else root["$defs"][title]
                if not fields(target):
                    return self.annotation(target, root)
                return self.record(target.get("title", title), target, root)
            if form.get("type") == "array":
                return f"list[{self.annotation(form.get('items', {}), root)}]"
            return (
                "dict[str, Any]" if form.get("type") == "object" else SCALARS.get(form.get("type", ""), "Any")
            )

        forms = alternatives(schema)
        return union(forms, [name(form) for form in forms if "const" not in form])

    def record(self, title: str, schema: Schema, root: Schema, base: str = "Record") -> str:
        shape = (base, [field.name for field in fields(schema)])
        # Rust types in different modules may share a name.
        names = itertools.chain([title], (f"{title}{number}" for number in itertools.count(2)))
        name = next(name for name in names if self._shapes.setdefault(name, shape) == shape)
        if name not in self.classes:
            self.classes[name] = ""
            head = docstring([prose(schema.get("description", ""))], "    ")
            # A Record keeps the methods of a dict; such a field is still there as a key.
            usable = [f for f in fields(schema) if f.name == identifier(f.name) and not hasattr(dict, f.name)]
            body = "".join(self._attribute(field, root, base) for field in usable)
            self.classes[name] = f"class {name}(_records.{base}):\n" + (
                "\n".join(filter(None, [head, body])) or "    pass\n"
            )
        return name

    def _attribute(self, field: Field, root: Schema, base: str) -> str:
        annotation = self.annotation(field.schema, root)
        if not field.required and annotation != "bool" and not annotation.startswith("list["):
            annotation = optional(annotation)
        hides_method = "  # type: ignore[assignment]" * (base == "Text" and hasattr(str, field.name))
        return f"    {field.name}: {annotation}{hides_method}\n" + docstring([field.description], "    ")


def parameters(command: Schema) -> list[str]:
    listed, defaults_began = [], False
    for index, field in enumerate(arguments(command)):
        if index == len(command["positional"]):
            listed.append("*")
        annotation = input_type(
            field.schema, field.name in PATHS or (command["name"], field.name) == ("open", "url")
        )
        has_default = not field.required or (defaults_began and "*" not in listed)
        defaults_began |= has_default
        listed.append(
            f"{identifier(field.name)}: " + (f"{optional(annotation)} = None" if has_default else annotation)
        )
    return listed


def method(command: Schema, results: Results) -> str:
    name, schema, given = command["name"], result(command), arguments(command)
    passed = ", ".join(
        f'**{{"{f.name}": {identifier(f.name)}}}' if keyword.iskeyword(f.name) else f"{f.name}={f.name}"
        for f in given
    )
    call = f'self.call("{name}", {passed})'
    if name in BARE:
        returns, value = "Any", f'_records.bare({call}, "{BARE[name]}")'
    else:
        returns = "results." + results.record(schema["title"], schema, schema, BASES.get(name, "Record"))
        value = f"{returns}({call})"
    signature = "".join(f"        {parameter},\n" for parameter in ["self", *parameters(command)])
    documented = docstring([textwrap.fill(prose(command["description"]), 100), described(given)], " " * 8)
    return (
        f"    def {identifier(name)}(\n{signature}    ) -> {returns}:\n{documented}        return {value}\n"
    )


def modules(table: Schema) -> tuple[str, str]:
    """The source of `_commands.py` and of `results.py`."""
    results = Results()
    methods = "\n".join(method(command, results) for command in table["commands"])
    names = [identifier(command["name"]) for command in table["commands"]]
    twins = "".join(f"    {name} = awaitable(Commands.{name})\n" for name in names)
    options = "".join(
        f"    {field.name}: {input_type(field.schema, field.name in PATHS)}\n"
        + docstring([field.description], "    ")
        for field in fields(table["session_options"])
    )
    commands = f'''{NOTICE}"""A method for each command. An argument that is None takes its default."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

from agent_dock import _records, results
from agent_dock._awaitable import awaitable


class SessionOptions(TypedDict, total=False):
{options}

class Commands:
    def call(self, command: str, /, **args: Any) -> dict[str, Any]:
        raise NotImplementedError

{methods}

class AsyncCommands:
{twins}'''
    classes = "\n\n".join(source for _, source in sorted(results.classes.items()))
    return (
        commands,
        f'''{NOTICE}"""What the commands return."""

from __future__ import annotations

from typing import Any, Literal

from agent_dock import _records


{classes}''',
    )
