"""Tasks of MiniWoB++ (Liu et al., 2018; MIT licence), each solved for several seeds by a scripted policy."""

import re
from importlib.metadata import distribution

import form_policies  # noqa: F401
import pytest
import widget_policies  # noqa: F401
from player import POLICIES, Player

from support import Site
from support.calls import js

SEEDS = range(5)


@pytest.fixture(scope="module")
def tasks():
    with Site() as server:
        server.mount("/", distribution("miniwob").locate_file("miniwob/html"))
        yield server


@pytest.mark.parametrize("task", sorted(POLICIES))
def test_the_task_gives_its_full_reward(visit, tasks, task):
    browser = visit(tasks.url(f"miniwob/{task}.html"))
    player, (pattern, policy) = Player(browser), POLICIES[task]
    for seed in SEEDS:
        # The time limit is lifted, since a test must pass on a loaded machine too.
        js(browser, f"Math.seedrandom('{seed}'); core.EPISODE_MAX_TIME = 100000; core.startEpisodeReal()")
        goal = player.goal()
        parts = re.search(pattern, goal)
        assert parts, goal
        policy(player, *parts.groups())
        assert js(browser, "[WOB_DONE_GLOBAL, WOB_RAW_REWARD_GLOBAL]") == [True, 1], (seed, goal)
