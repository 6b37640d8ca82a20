import pytest

from tests.requirements import need_module

from .browser import chromium
from .rig import Rig


@pytest.fixture
def make_rig():
    need_module("aiohttp")
    rigs = []

    def make(**options):
        rigs.append(Rig(**options))
        return rigs[-1]

    yield make
    for rig in rigs:
        rig.game.shutdown()


@pytest.fixture
def rig(make_rig):
    return make_rig()


@pytest.fixture(scope="module")
def browser():
    need_module("aiohttp")
    need_module("pygraphviz")
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """It fails the test if a script raises, or if anything is asked of another host."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda each: "//127.0.0.1:" in each.url or faults.append(each.url))
        yield page
    assert faults == []
