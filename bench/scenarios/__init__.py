"""The work that is measured. A scenario yields one sample after another, and checks each before it does.

Pages change before every sample, so that no tool can answer from a cache.
"""

from bench.scenarios import acting, debugging, life_cycle, seeing, task
from bench.scenarios.registry import SCENARIOS

__all__ = ["SCENARIOS", "acting", "debugging", "life_cycle", "seeing", "task"]
