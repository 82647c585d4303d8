"""Reading the JSON Schemas of the command table."""

from dataclasses import dataclass
from typing import Any

Schema = dict[str, Any]

COMMON_ARGUMENTS = ("timeout_ms", "window")


@dataclass
class Field:
    name: str
    schema: Schema
    required: bool

    @property
    def description(self) -> str:
        return prose(self.schema.get("description", ""))


def prose(text: str) -> str:
    return " ".join(text.split())


def as_schema(schema: Schema | bool) -> Schema:
    """`true` is the schema of any value."""
    return schema if isinstance(schema, dict) else {}


def branches(schema: Schema) -> list[Schema]:
    return [as_schema(branch) for key in ("anyOf", "oneOf") for branch in schema.get(key, [])]


def alternatives(schema: Schema | bool) -> list[Schema]:
    """The forms that a value may take, each with at most one `type` or one `const`."""
    schema = as_schema(schema)
    if branches(schema) and schema.get("type") != "object":
        return [form for branch in branches(schema) for form in alternatives(branch)]
    if "enum" in schema:
        return [{"type": "null"} if value is None else {"const": value} for value in schema["enum"]]
    if isinstance(schema.get("type"), list):
        return [schema | {"type": name} for name in schema["type"]]
    return [schema]


def merge_extended_refs(schema: Any, definitions: Schema) -> Any:
    """Spells out each reference that adds fields to its target, as a tagged variant does."""
    if isinstance(schema, list):
        return [merge_extended_refs(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema and "properties" in schema:
        schema = dict(schema)
        target = definitions[schema.pop("$ref").rpartition("/")[2]]
        schema["properties"] = schema["properties"] | target.get("properties", {})
        schema["required"] = schema.get("required", []) + target.get("required", [])
    return {key: merge_extended_refs(value, definitions) for key, value in schema.items()}


def result(command: Schema) -> Schema:
    merged: Schema = merge_extended_refs(command["result"], command["result"].get("$defs", {}))
    return merged


def fields(schema: Schema) -> list[Field]:
    """An object's fields. Of a union of objects, those of every branch."""
    required = schema.get("required", [])
    own = [
        Field(name, as_schema(one), name in required) for name, one in schema.get("properties", {}).items()
    ]
    per_branch = [{field.name: field for field in fields(branch)} for branch in branches(schema)]
    for name in dict.fromkeys(name for branch in per_branch for name in branch):
        found = [branch[name] for branch in per_branch if name in branch]
        always = len(found) == len(per_branch) and all(field.required for field in found)
        if all(field.name != name for field in own):
            merged = found[0].schema if len(found) == 1 else {"anyOf": [field.schema for field in found]}
            own.append(Field(name, merged, always))
    return own


def arguments(command: Schema) -> list[Field]:
    """The positional arguments first, in their order."""
    by_name = {field.name: field for field in fields(command["arguments"])}
    return [by_name.pop(name) for name in command["positional"]] + list(by_name.values())
