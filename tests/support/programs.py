"""Running Python in a process of its own."""

import os
import subprocess
import sys


def python(code: str, *args: str, **environment: str) -> str:
    """The output of a program that must exit with 0 and leave stderr empty."""
    command = [sys.executable, "-c", code, *args]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=100)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return done.stdout
