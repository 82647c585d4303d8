"""What the tests and the benchmark share: loopback sites, test apps and waiting."""

from pathlib import Path

from support.site import Request, Response, Site
from support.waiting import eventually

__all__ = ["ROOT", "Request", "Response", "Site", "eventually"]

ROOT = Path(__file__).resolve().parents[2]
