"""Seeded input for the real engine. `scripts/fuzz` sets FUZZ_SEED and FUZZ_CASES."""

import os
import random

import pytest

AWKWARD = [
    *" \t\n\r\0\"'`\\/.,:;=+-*@#?%|[]{}<>()",
    *"éßİ😀\xa0\xad\x85\u200b\u2028\u202e\ufeff\uffff\u0301",
    *["\\ud800", "-1", "0.5", "65536", "4294967296", "1e999", "NaN", "null", "__proto__", "constructor"],
]


class Fuzz(random.Random):
    def cases(self, by_default):
        return range(int(os.environ.get("FUZZ_CASES", by_default)))

    def mutated(self, text):
        for _ in range(self.choice([0, 0, 1, 2, 4])):
            at = self.randint(0, len(text))
            inserted = self.choice(AWKWARD) * self.choice([0, 1, 1, 1, 2, 200])
            text = text[:at] + inserted + text[at + self.choice([0, 1, 5]) :]
        return text


@pytest.fixture
def fuzz():
    return Fuzz(int(os.environ.get("FUZZ_SEED", 1)))
