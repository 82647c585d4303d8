"""What a scenario is, and the list of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from bench.trial import Trial, expect_in

Sample = tuple[float, ...]
"""One value for each metric of a scenario. Less is better."""
Samples = Iterator[Sample]

BEST_PEER = "the better peer"
# Lets the work that a tool does after replying end before anything else is measured.
SETTLE_SECONDS = 0.5
FORM_TEXT = ("Help", "Email", "Wrap as a gift", "Save", "working days")


@dataclass(frozen=True)
class Metric:
    label: str
    unit: str = "ms"
    ratios: dict[str, float] = field(default_factory=dict)
    """Targets: the least that a peer's figure divided by ours should be."""
    limit: float | None = None
    """A target for our own figure."""


@dataclass(frozen=True)
class Scenario:
    run: Callable[[Trial], Samples]
    metrics: tuple[Metric, ...]
    both_sandboxes: bool
    """Also measured without our sandbox, as the peers run."""
    cold: bool
    """Every sample has a new process, with no other tool running: tools would share Chromium's memory."""


SCENARIOS: dict[str, Scenario] = {}


def scenario(
    *metrics: Metric, both_sandboxes: bool = False, cold: bool = False
) -> Callable[[Callable[[Trial], Samples]], None]:
    def register(run: Callable[[Trial], Samples]) -> None:
        SCENARIOS[run.__name__.strip("_").replace("_", "-")] = Scenario(run, metrics, both_sandboxes, cold)

    return register


def expect_form(snapshot: str) -> None:
    expect_in("the snapshot", snapshot, *FORM_TEXT)
