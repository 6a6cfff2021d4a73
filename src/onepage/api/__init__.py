"""The Python API. Callers import its names from `onepage`."""
