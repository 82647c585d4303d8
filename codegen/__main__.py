"""Regenerate the files that derive from the built library."""

import argparse
import ctypes
import json
import os
import sys
from pathlib import Path

from codegen import python, reference
from codegen.schema import Schema

ROOT = Path(__file__).resolve().parents[1]


def describe(library: Path) -> Schema:
    """Through ctypes alone, since the package may not import until it has been generated."""
    out = ctypes.c_char_p()
    ctypes.CDLL(str(library)).ad_describe(ctypes.byref(out))
    table: Schema = json.loads(out.value or b"")["data"]
    return table


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a file is stale")
    check = parser.parse_args().check
    library = ROOT / (os.environ.get("AGENT_DOCK_LIBRARY") or "target/release-ffi/libagent_dock.so")
    if not library.is_file():
        sys.exit(f"{library} is missing: run `cargo build --profile release-ffi --workspace`")
    table = describe(library)
    commands, results = python.modules(table)
    files = {
        ROOT / "python/agent_dock/_commands.py": commands,
        ROOT / "python/agent_dock/results.py": results,
        ROOT / "docs/commands.md": reference.page(table),
        ROOT / "include/agent_dock.h": library.with_name("agent_dock.h").read_text("utf-8"),
    }
    stale = [path for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text]
    for path in stale:
        if not check:
            path.write_text(files[path], "utf-8")
        print(path.relative_to(ROOT), "is stale: run scripts/generate" if check else "was regenerated")
    return 1 if check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
