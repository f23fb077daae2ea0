import pytest

from support import Player, Referee
from terminal import Window


@pytest.fixture
def player(tmp_path):
    player = Player(tmp_path)
    yield player
    player.end_all()


@pytest.fixture
def referee():
    referee = Referee()
    yield referee
    referee.close()


@pytest.fixture
def open_window(player):
    windows = []

    def open_window(*arguments, **options):
        windows.append(Window(player, *arguments, **options))
        return windows[-1]

    yield open_window
    player.end_all()
    for window in windows:
        window.close()
