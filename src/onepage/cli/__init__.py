"""The terminal. Whoever runs it is the GM."""

from onepage.cli.app import main

__all__ = ["main"]
