"""Short forms for tests of `page_exec`."""

from typing import Any

import pytest

from agent_dock import AgentDockError, Browser


class Inspector(Browser):
    def __call__(self, cmd: str, **args: Any) -> Any:
        return self.page_exec(cmd, args).result

    def fails(self, code: str, cmd: str, **args: Any) -> AgentDockError:
        with pytest.raises(AgentDockError) as caught:
            self.page_exec(cmd, args, timeout_ms=0)
        assert caught.value.code == code, caught.value
        return caught.value
