"""Checks for the values of command-line options."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from typing import TypeVar

from .errors import excerpt

T = TypeVar("T")


def argument(parse: Callable[[str], T]) -> Callable[[str], T]:
    """Lets argparse show a parser's own reason for refusing a value."""

    def checked(text: str) -> T:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return checked


def number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (re.fullmatch(r"\s*[0-9]{1,20}\s*", text) and least <= int(text) <= most):
            raise ValueError(f"'{excerpt(text)}' is not a whole number from {least} to {most}")
        return int(text)

    return argument(parse)
