import re

import pytest

from tests.gateway import Gateway
from wiki_assist.wiki import address, pacing


class Clock:
    """Time that passes only while a request waits, so that no test does."""

    def __init__(self):
        self.now = 0.0
        self.on_sleep = lambda: None

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.on_sleep()
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(pacing, "monotonic", clock)
    monkeypatch.setattr(pacing, "sleep", clock.sleep)
    return clock


@pytest.fixture
def gateway(lab, clock, monkeypatch):
    """The lab behind Wikimedia's limits. Only its loopback hosts count as Wikimedia's."""
    with Gateway(lab.url, lab.commons_url, clock) as gateway:
        hosts = "|".join(map(re.escape, gateway.hosts))
        monkeypatch.setattr(address, "WIKIMEDIA_HOST", re.compile(hosts))
        yield gateway
