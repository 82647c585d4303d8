"""An agent's loop: give a model the tools, run its calls, and send back what they return.

Usage: agent_loop.py MODEL "Open localhost:3000 and sign the guest book"

The model is any behind an OpenAI-style chat completions API at OPENAI_BASE_URL, such as a local server's
http://localhost:11434/v1. OPENAI_API_KEY is sent if it is set.
"""

import json
import os
import sys
import urllib.request
from typing import Any

from agent_dock import Browser, tools

MAX_TURNS = 30


def ask(model: str, messages: list[dict[str, Any]]) -> Any:
    body = json.dumps({"model": model, "messages": messages, "tools": tools("openai")}).encode()
    headers = {"Content-Type": "application/json"}
    if key := os.getenv("OPENAI_API_KEY"):
        headers["Authorization"] = f"Bearer {key}"
    url = os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions"
    with urllib.request.urlopen(urllib.request.Request(url, body, headers)) as response:
        return json.load(response)["choices"][0]["message"]


def run(model: str, task: str) -> str:
    messages = [{"role": "user", "content": task}]
    with Browser() as browser:
        for _ in range(MAX_TURNS):
            messages.append(reply := ask(model, messages))
            if not reply.get("tool_calls"):
                return str(reply["content"])
            for call in reply["tool_calls"]:
                result = browser.call_tool(call["function"]["name"], call["function"]["arguments"])
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result.text})
    sys.exit(f"The model had not finished after {MAX_TURNS} turns.")


if __name__ == "__main__":
    if len(sys.argv) != 3 or "OPENAI_BASE_URL" not in os.environ:
        sys.exit(__doc__)
    print(run(*sys.argv[1:]))
