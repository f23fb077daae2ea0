"""The full-screen game. `app` shows a stack of pages, each of which draws on a canvas and takes keys."""
