"""The Python client, against the real engine."""

import doctest
import gc
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from konane_client import Clock, DiedError, Engine, RefusedError, Result, Score, StartError
from support import ENGINE, PATIENCE, ROOT


@pytest.fixture
def engine():
    with Engine("--threads=1", program=ENGINE) as engine:
        # A call that hangs then fails.
        watchdog = threading.Timer(PATIENCE, engine.kill)
        watchdog.start()
        yield engine
        watchdog.cancel()


def test_the_examples_run(monkeypatch):
    monkeypatch.setenv("KONANE", ENGINE)
    outcome = doctest.testfile(str(ROOT / "docs" / "python.md"), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


def test_the_state_follows_a_game_with_clocks(engine):
    assert engine.state().clocks == {"dark": None, "light": None}
    engine.set_clocks(60, 0.5)
    engine.set_time_left("dark", 0.00001)
    engine.set_time_left("light", 58.25)
    engine.set_board("xo.o./...../xo... x")
    assert engine.state().captures["a3-c3-e3"] == ["b3", "d3"]
    engine.play("a3 to e3")
    state = engine.state()
    assert (state.rows, state.turn, state.last_captures) == (["....x", ".....", "xo..."], "light", ["b3", "d3"])
    assert (state.clocks["light"], state.increment) == (Clock(58.25, 0), 0.5)
    assert (state.move_counts, state.result) == ({"dark": 1, "light": 0}, Result("dark", "normal"))
    assert (engine.genmove(), engine.hint(), engine.analyze()) == (None, None, [])
    assert list(engine.analyze_live()) == []
    engine.undo()
    engine.resign(on_time=True)
    assert engine.state().result == Result("light", "time")


def test_a_record_goes_out_and_comes_back(engine):
    name = 'Kāne "#1"\n\\ \N{GRINNING FACE}'
    engine.play("c3")
    engine.set_tag("Dark", name)
    engine.resign("dark")
    before, record = engine.state(), engine.get_record()
    engine.new_game(8)
    engine.set_record(f"1. d4 *\n\n{record}", 2)
    assert engine.state() == before
    assert before.tags["Dark"] == name


def test_a_drawn_board_keeps_its_columns(engine):
    rows = engine.ask("showboard").splitlines()
    assert rows[0] == " 6 o x o x o x"
    assert rows[6] == "   a b c d e f"


def test_lines_have_each_kind_of_score(engine):
    engine.set_record("c3 d3")
    engine.ask("solve")
    assert engine.last_search().score == Score("proven", -1)
    assert all(line.winprob == 0 and line.score.value < 0 for line in engine.analyze("all"))
    engine.set_option("Style", "classic")
    engine.set_option("OwnBook", False)
    assert engine.get_option("OwnBook") == "false"
    engine.set_limits(depth=3)
    (line,) = engine.analyze()
    assert (line.score.kind, line.depth, line.winprob, line.move) == ("cp", 3, None, engine.hint())
    engine.set_board("xo. x")
    assert engine.analyze()[0].score == Score("mate", 1)
    engine.new_game(14)
    engine.ask("solve 1")
    assert (engine.last_search().score, engine.last_search().moves) == (Score("unknown", 0), [])


def be_refused(engine):
    with pytest.raises(RefusedError):
        engine.play("z9")


@pytest.mark.parametrize(
    "call",
    [
        Engine.state,
        Engine.stop,
        Engine.undo,
        Engine.close,
        Engine.analyze_live,
        lambda engine: engine.set_record(f"{{{'a long comment ' * 50_000}}} 1. e5 f5 *"),
        be_refused,
    ],
    ids=["state", "stop", "undo", "close", "another", "long", "refused"],
)
@pytest.mark.parametrize("threaded", [False, True])
def test_any_call_ends_a_live_analysis(engine, call, threaded):
    engine.new_game(10)
    engine.play("e5")
    fen, updates = engine.state().fen, engine.analyze_live(3)
    first = next(updates)
    assert (first.fen, first.ply, len(first.lines)) == (fen, 1, 3)
    with ThreadPoolExecutor() as pool:
        rest = pool.submit(list, updates) if threaded else None
        call(engine)
        assert all(update.fen == fen for update in rest.result()) if rest else list(updates) == []
    if call is not Engine.close:
        assert engine.ask("7 name") == "konane"


def test_threads_get_their_own_replies(engine):
    def work(size):
        for _ in range(20):
            next(engine.analyze_live(), None)
            with pytest.raises(RefusedError, match=f"not {size}x{size}"):
                engine.new_game(size)
            assert engine.ask("name") == "konane"

    engine.new_game(10)
    with ThreadPoolExecutor() as pool:
        list(pool.map(work, range(30, 34)))


def test_stop_hurries_another_threads_search(engine):
    engine.new_game(14)
    engine.set_limits(depth=200)
    with ThreadPoolExecutor() as pool:
        move = pool.submit(engine.genmove)
        while not move.done():
            engine.stop()
            threading.Event().wait(0.01)
    assert engine.state().moves == [move.result()]


def test_a_search_left_by_an_exception_does_not_answer_the_next_call(engine):
    def interrupt(*_):
        raise TimeoutError

    engine.new_game(14)
    usual = signal.signal(signal.SIGALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.5)
        with pytest.raises(TimeoutError):
            engine.ask("solve")
    finally:
        signal.signal(signal.SIGALRM, usual)
    assert engine.ask("name") == "konane"


@pytest.mark.parametrize("text", ["", " \t", "# name", "\x01", "name\nname", "name\rname", "3 Analyze-Live 2"])
def test_text_that_would_not_get_one_reply_is_not_sent(engine, text):
    with pytest.raises(ValueError, match=r"not one command|no end"):
        engine.ask(text)
    assert engine.ask("name") == "konane"


def test_a_dead_engine_is_not_a_refusal(engine):
    engine.new_game(10)
    updates = engine.analyze_live()
    engine.kill()
    with pytest.raises(DiedError):
        list(updates)
    for _ in range(2):
        with pytest.raises(DiedError):
            engine.state()
        engine.close()


def test_a_wrong_program_is_named(tmp_path):
    with pytest.raises(StartError, match="absent"):
        Engine(program=tmp_path / "absent")
    with pytest.raises(DiedError, match="not the protocol"):
        Engine(program="cat").state()


def test_an_engine_that_is_dropped_ends():
    process = Engine(program=ENGINE)._process
    gc.collect()
    assert process.returncode is not None


def test_a_copy_in_another_rust_project_uses_the_path(tmp_path):
    (tmp_path / "Cargo.toml").write_text('[package]\nname = "gui"\n')
    folder = tmp_path / "tools"
    folder.mkdir()
    shutil.copy(ROOT / "scripts" / "konane_client.py", folder)
    (folder / "konane").symlink_to(ENGINE)
    (folder / "cargo").symlink_to(shutil.which("false"))
    command = [sys.executable, "-c", "from konane_client import Engine; print(Engine().ask('name'))"]
    assert subprocess.check_output(command, cwd=folder, env={"PATH": str(folder)}, timeout=PATIENCE) == b"konane\n"
