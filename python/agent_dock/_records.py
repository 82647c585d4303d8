"""What results are made of: a command's data, with its fields as attributes too."""

from __future__ import annotations

import binascii
import json
import typing
import warnings
from typing import Any, SupportsIndex


def bare(data: dict[str, Any], field: str) -> Any:
    """One field in place of the whole reply. A note that qualifies it must not get lost."""
    if "note" in data:
        warnings.warn(data["note"], stacklevel=3)
    return data[field]


class _Field:
    """Reads a key, and gives what is nested in it the classes that its annotation names."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._hint: Any = None

    def __get__(self, record: Record | Text | None, owner: type) -> Any:
        if record is None:
            return self
        self._hint = self._hint or typing.get_type_hints(owner)[self._name]
        value = record.__dict__[self._name] = _convert(record.get(self._name), self._hint)
        return value


def _convert(value: Any, hint: Any) -> Any:
    """The library leaves out an empty list and a false switch."""
    if typing.get_origin(hint) is list:
        return [_convert(item, *typing.get_args(hint)) for item in value or ()]
    if value is None:
        return False if hint is bool else None
    if type(None) in typing.get_args(hint):
        return _convert(value, typing.get_args(hint)[0])
    return (
        hint(value)
        if isinstance(hint, type) and not typing.get_args(hint) and issubclass(hint, Record)
        else value
    )


class _Fields:
    def __init_subclass__(cls) -> None:
        for name in cls.__annotations__:
            setattr(cls, name, _Field(name))


class Record(_Fields, dict[str, Any]):
    """A dict whose keys are also attributes."""


class Text(_Fields, str):
    """A string of what the page shows. The rest of the reply is in its attributes, and in the dict `data`."""

    def __new__(cls, data: dict[str, Any]) -> Any:
        text = data["text"] if "text" in data else json.dumps(data["tree"], ensure_ascii=False)
        if (cursor := data.get("cursor")) and cursor not in text:
            text += f"\n(there is more: go on with cursor {cursor})"
        return super().__new__(cls, text)

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.data,)

    def __getitem__(self, key: SupportsIndex | slice | str) -> Any:
        return self.data[key] if isinstance(key, str) else super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        return self.data.get(key, default)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


class File(Record):
    """A file that the reply holds or names. `bytes(file)` is its content either way."""

    def __bytes__(self) -> bytes:
        if "base64" in self:
            return binascii.a2b_base64(self["base64"])
        with open(self["path"], "rb") as file:
            return file.read()

    def __repr__(self) -> str:
        return repr({name: "…" if name == "base64" else value for name, value in self.items()})


class Image(File):
    """A picture, which notebooks show."""

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        content = binascii.b2a_base64(bytes(self), newline=False).decode()
        return {f"image/{self['format']}": content, "text/plain": repr(self)}
