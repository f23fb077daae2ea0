"""What the terminal can show."""

from __future__ import annotations

import os
import sys
from typing import NamedTuple

# In an ASCII locale Python turns on its UTF-8 mode, and sets LC_CTYPE to one of these for itself.
COERCED_LOCALES = ("C.UTF-8", "C.utf8", "UTF-8")
EIGHTHS = " ▁▂▃▄▅▆▇█"


class Theme(NamedTuple):
    colour: bool
    unicode: bool

    @staticmethod
    def detect() -> Theme:
        setting = os.environ.get
        ctype = setting("LC_CTYPE", "")
        if sys.flags.utf8_mode and ctype in COERCED_LOCALES:
            ctype = ""
        locale = setting("LC_ALL") or ctype or setting("LANG", "")
        return Theme(
            colour=not (setting("NO_COLOR") or setting("TERM", "").startswith("vt")),
            unicode="utf8" in locale.lower().replace("-", ""),
        )

    def choose(self, unicode: str, ascii_only: str) -> str:
        return unicode if self.unicode else ascii_only
