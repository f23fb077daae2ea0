"""A player with a save file of their own, and a second engine that tells the tests the truth."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PLAY = [sys.executable, str(ROOT / "scripts" / "play")]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
ENGINE = os.environ.get("KONANE") or str(TARGET / "debug" / "konane")
# Only a hung test waits this long.
PATIENCE = 60


class Referee:
    def __init__(self):
        self.process = subprocess.Popen(
            [ENGINE, "--threads", "1"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def ask(self, command):
        print(command, file=self.process.stdin, flush=True)
        reply = "".join(iter(lambda: self.process.stdout.readline().strip("\n"), ""))
        assert reply.startswith("="), f"{command}: {reply}"
        return reply[1:].strip()

    def after(self, moves, command, size=6):
        self.ask(f"newgame {size}")
        for move in moves:
            self.ask(f"play {move}")
        return self.ask(command)

    def choose(self, moves, depth, seed=0, size=6):
        for setting in ("setoption Style classic", f"setoption Seed {seed}", f"setdepth {depth}"):
            self.ask(setting)
        return self.after(moves, "genmove", size)

    def game(self, dark_depth, light_depth, seed=1):
        """The moves of a whole game on 6x6, with light as the script's opponent would play it."""
        moves = []
        while self.after(moves, "winner") == "none":
            moves.append(self.choose(moves, light_depth, seed) if len(moves) % 2 else self.choose(moves, dark_depth))
        return moves

    def won_game(self, depth):
        """A game that dark wins against that depth and seed 1."""
        return next(game for own in range(9, 0, -1) if len(game := self.game(own, depth)) % 2 == 1)

    def lost_game(self, depth):
        return next(game for own in range(1, 10) if len(game := self.game(own, depth)) % 2 == 0)

    def stones(self, moves, size=6):
        ranks = self.after(moves, "getboard", size).split()[0].split("/")[::-1]
        return {
            f"{chr(ord('a') + file)}{rank}": stone
            for rank, row in enumerate(ranks, 1)
            for file, stone in enumerate(row)
            if stone != "."
        }

    def close(self):
        self.process.communicate(timeout=PATIENCE)


class Player:
    def __init__(self, home):
        self.home, self.file, self.processes = home, home / "streak.json", []
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "KONANE": ENGINE,
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
        }

    def start(self, *arguments, program=PLAY, **options):
        options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options
        command = [*program, "--state", str(self.file), "--seed", "1", *arguments]
        self.processes.append(subprocess.Popen(command, env=self.environment, cwd=self.home, **options))
        return self.processes[-1]

    def run(self, lines=(), *arguments, code=0, **options):
        """Everything that a run prints, on stdout and then on stderr."""
        process = self.start(*arguments, **options)
        output, errors = process.communicate(lines if isinstance(lines, bytes) else typed(lines), PATIENCE)
        assert process.returncode == code, errors
        assert b"Traceback" not in errors
        return (output + errors).decode()

    def status(self, *arguments):
        return self.run((), "--status", *arguments).strip()

    def save(self, streak=0, best=None, moves=()):
        game = {"name": "old", "depth": streak + 1, "seed": 1, "practice": False, "moves": " ".join(moves)}
        ladders = {"6x6 dark": {"streak": streak, "best": best or streak}}
        self.file.write_text(
            json.dumps({"version": 1, "ladders": ladders, "games": {"6x6 dark": game} if moves else {}})
        )

    def saved_moves(self):
        return json.loads(self.file.read_text())["games"]["6x6 dark"]["moves"].split()

    def records(self):
        return sorted(self.home.glob("streak-games/*.pgn"))

    def use_proxy(self):
        """Puts proxy.py between the script and the engine. Files in the home folder steer it."""
        proxy = self.home / "proxy"
        command = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("proxy.py")), str(self.home), ENGINE])
        proxy.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        proxy.chmod(0o755)
        self.environment["KONANE"] = str(proxy)

    def commands(self):
        return (self.home / "commands").read_text().splitlines()

    def end_all(self):
        for process in self.processes:
            with process:
                process.kill()


def typed(lines):
    return "".join(f"{line}\n" for line in lines).encode()


def read_until(process, text):
    """The lines of a running plain game, up to the first that holds the text."""
    lines = []
    while not lines or text not in lines[-1]:
        lines.append(process.stdout.readline().decode())
        assert lines[-1], f"the game ended before '{text}': {lines}"
    return "".join(lines)


def send(process, *lines):
    process.stdin.write(typed(lines))
    process.stdin.flush()
