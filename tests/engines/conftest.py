import pytest

from tests.engines.support import Game


@pytest.fixture
def game():
    return Game()
