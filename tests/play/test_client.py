"""The Python client, against the real engine."""

import contextlib
import doctest
import gc
import itertools
import linecache
import multiprocessing
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.pool import ThreadPool

import pytest

from konane_client import Clock, DiedError, Engine, RefusedError, Result, Score, Solution, StartError
from support import ENGINE, PATIENCE, ROOT


@pytest.fixture
def engine():
    with Engine("--threads=1", program=ENGINE) as engine:
        # A call that hangs then fails.
        watchdog = threading.Timer(PATIENCE, engine.kill)
        watchdog.start()
        yield engine
        watchdog.cancel()


def test_the_examples_run(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "positions.txt").write_text("oxoxox/xoxoxo/oxoxox/xo..xo/oxoxox/xoxoxo x\r\nxo.o. x\r\n\r\n")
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


def test_solve_gives_a_winner_and_a_winning_move(engine):
    engine.set_board("xo.o. x")
    assert engine.solve() == Solution("dark", "a1-c1-e1")
    engine.set_board("xo.o. o")
    assert (engine.solve(), engine.last_search().move) == (Solution("dark", None), None)
    engine.new_game(14)
    assert engine.solve(time_ms=1) == Solution(None, None)


def test_a_position_leaves_the_game_as_it_was(engine):
    engine.set_record('[Dark "Kāne"] 1. c3 {a comment} d3 2. a3-c3 *')
    engine.resign()
    engine.goto(1)
    engine.set_clocks(60, 1)
    before = engine.state(), engine.get_record()
    assert engine.hint(position="xo.o. x") == "a1-c1-e1"
    assert [line.move for line in engine.analyze("all", position="xo.o. x\r\n")] == ["a1-c1-e1", "a1-c1"]
    assert engine.solve(position=".ox x") == Solution("dark", "c1-a1")
    assert (engine.hint(position="..ox o"), engine.analyze(position="..ox o")) == (None, [])
    for wrong in ("", "xx. x", "# xo. x"):
        with pytest.raises(RefusedError):
            engine.solve(position=wrong)
    assert (engine.state(), engine.get_record()) == before


ONLY_MOVES = {"." * gap + "xo. x": f"{chr(ord('a') + gap)}1-{chr(ord('c') + gap)}1" for gap in range(0, 20, 2)}
# What the workers of a fork inherit.
inherited = None


def moves_in(position, engine=None):
    engine = engine or inherited
    return {engine.hint(position), engine.solve(0, position).move, engine.analyze(1, position)[0].move}


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
@pytest.mark.parametrize("kind", ["threads", "fork", "spawn"])
def test_the_workers_of_a_pool_get_their_own_answers(engine, monkeypatch, kind):
    monkeypatch.setitem(globals(), "inherited", engine)
    positions = list(ONLY_MOVES) * 10
    with ThreadPool(4) if kind == "threads" else multiprocessing.get_context(kind).Pool(2) as pool:
        work = pool.starmap_async(moves_in, [(fen, engine if kind == "spawn" else None) for fen in positions])
        assert work.get(PATIENCE) == [{ONLY_MOVES[fen]} for fen in positions]
    assert engine.state().ply == 0


def test_forked_workers_play_their_own_games():
    command = [sys.executable, ROOT / "tests" / "data" / "cases" / "forked-client.py"]
    variables = {"KONANE": ENGINE, "PYTHONPATH": str(ROOT / "scripts")}
    assert subprocess.check_output(command, env=variables, timeout=PATIENCE) == b"True\n"


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_fork_does_not_disturb_a_search_in_another_thread(engine):
    def work():
        assert engine.hint("xo. x") == "a1-c1"
        engine.close()

    engine.new_game(14)
    with ThreadPoolExecutor() as pool:
        solution = pool.submit(engine.solve)
        while engine._connection._in_step:
            threading.Event().wait(0.01)
        child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
        child.start()
        child.join(PATIENCE)
        assert (child.exitcode, solution.done()) == (0, False)
        while not solution.done():
            engine.stop()
            threading.Event().wait(0.01)
    assert solution.result() == Solution(None, None)


def test_a_copy_has_the_settings_and_does_not_guess_at_the_game(engine):
    for size in (8, 5, 8):
        engine.set_option("Size", 7)
        engine.new_game(size)
    engine.set_option("Style", "classic")
    engine.set_limits(depth=3)
    engine.play("a1")
    with pytest.raises(RefusedError):
        engine.set_option("Style", "bold")
    with pickle.loads(pickle.dumps(engine)) as copy:
        for call in (copy.state, copy.hint, copy.genmove, copy.solve, copy.analyze_live, lambda: copy.play("a2")):
            with pytest.raises(RefusedError, match="no game"):
                call()
        assert copy.analyze(position=engine.state().fen) == engine.analyze()
        copy.new_game()
        assert (len(copy.state().rows), copy.state().ply, engine.state().ply) == (8, 0, 1)
    with pytest.raises(DiedError, match="closed"):
        pickle.loads(pickle.dumps(copy)).new_game()


def test_a_copy_keeps_the_size_of_a_file_that_has_gone(engine, tmp_path):
    file = tmp_path / "game.sgf"
    file.write_text("(;SZ[8])")
    engine.ask(f"loadsgf {file}")
    file.unlink()
    with pickle.loads(pickle.dumps(engine)) as copy:
        copy.new_game()
        assert len(copy.state().rows) == 8


def test_a_blank_position_is_not_taken_for_the_game(engine):
    with pytest.raises(RefusedError, match="the position is blank"):
        engine.solve(position="\n")


def test_no_thread_sees_half_of_a_setting(engine, monkeypatch):
    def is_free():
        with ThreadPoolExecutor(1) as other:
            return other.submit(engine.lock.acquire, blocking=False).result()

    between = []
    monkeypatch.setattr(engine, "ask", lambda _: between.append(is_free()))
    engine.set_limits(depth=3)
    engine.set_clocks(10)
    assert between == [False] * 4


def test_an_interrupt_at_any_line_leaves_the_next_answer_right(engine):
    def interrupt(frame, event, _):
        if event == "line" and frame.f_globals["__name__"] == "konane_client":
            # Python does not deliver a signal between the end of a `with` and the release of its lock.
            is_with = linecache.getline(frame.f_code.co_filename, frame.f_lineno).lstrip().startswith("with ")
            if not is_with and next(lines) == 0:
                raise KeyboardInterrupt
        return interrupt

    for countdown in range(100):
        # Twice, so that the second strikes the recovery from the first.
        for _ in range(2):
            lines = itertools.count(countdown, -1)
            with contextlib.suppress(KeyboardInterrupt):
                sys.settrace(interrupt)
                engine.hint(".ox x")
            sys.settrace(None)
        assert engine.hint("xo. x") == "a1-c1"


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
    process = Engine(program=ENGINE)._connection.process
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
