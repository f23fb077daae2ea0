"""The game as plain lines, for pipes, screen readers and simple terminals."""
