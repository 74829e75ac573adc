"""One module for each command. Each exposes `command`, and is imported only when that command runs."""
