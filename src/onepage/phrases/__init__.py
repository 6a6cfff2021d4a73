"""Typed words to actions, and results back to words. The terminal, chat and the Python API share these."""
