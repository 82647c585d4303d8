"""The command reference, as Markdown."""

import textwrap

from codegen.schema import COMMON_ARGUMENTS, Field, Schema, alternatives, arguments, fields, prose, result

INTRODUCTION = """\
<!-- Generated from the command table by scripts/generate. -->
# Commands

Every front end has the same commands:

| From | Example |
|---|---|
| [Python](python.md) | `browser.fill("Email", "a@example.com", submit=True)` |
| [C](c.md) | `ad_call(browser, "fill", arguments_as_json, &reply)` |
| The command line | `agent-dock fill Email a@example.com --submit` |

Under each name are the arguments that Python and the command line take by position, and the command's
effect class. `?` marks what is optional.
"""
WORDS = {"string": "text", "integer": "integer", "number": "number", "boolean": "switch", "object": "object"}


def kind(schema: Schema) -> str:
    def word(form: Schema) -> str:
        if "const" in form:
            return f"`{form['const']}`"
        if form.get("type") == "array":
            return f"list of {kind(form.get('items', {}))}"
        if names := [field.name for field in fields(form)]:
            return f"`{{{', '.join(names)}}}`"
        return WORDS.get(form.get("type", ""), "any")

    return ", ".join(dict.fromkeys(word(form) for form in alternatives(schema) if form.get("type") != "null"))


def marked(field: Field) -> str:
    return field.name + "?" * (not field.required)


def rows(heading: str, listed: list[Field]) -> str:
    cells = ([f"`{marked(field)}`", kind(field.schema), field.description] for field in listed)
    lines = ("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n" for row in cells)
    return f"| {heading} | Type | Meaning |\n|---|---|---|\n{''.join(lines)}" if listed else ""


def section(command: Schema) -> str:
    given, by_position = arguments(command), command["positional"]
    own = [field for field in given if field.name not in COMMON_ARGUMENTS or field.name in by_position]
    usage = " ".join([command["name"], *(marked(field) for field in given[: len(by_position)])])
    data = ", ".join(f"`{marked(field)}`" for field in fields(result(command)))
    parts = [
        f"## {command['name']}\n",
        f"`{usage}` ({command['effect']})\n",
        textwrap.fill(prose(command["description"]), 120) + "\n",
        rows("Argument", own),
        f"Data: {data}.\n" if data else "",
    ]
    return "\n".join(filter(None, parts))


def page(table: Schema) -> str:
    commands = table["commands"]
    parts = [
        INTRODUCTION,
        " · ".join(f"[{command['name']}](#{command['name']})" for command in commands) + "\n",
        "## Session options\n",
        rows("Option", fields(table["session_options"])),
        "## Arguments of every command\n",
        rows("Argument", [field for field in arguments(commands[0]) if field.name in COMMON_ARGUMENTS]),
        *map(section, commands),
    ]
    return "\n".join(parts)
