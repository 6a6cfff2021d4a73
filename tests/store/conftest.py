import sys

import pytest

# These tests read Linux's file locks, and set its limits on a process.
collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


@pytest.fixture
def start():
    """Starts a writer, which is killed at the end of the test if it still runs."""
    writers = []

    def start(kind, *more, **options):
        writers.append(kind(*more, **options))
        return writers[-1]

    start.acknowledged = lambda: [amount for writer in writers for amount in writer.acknowledged]
    start.refusals = lambda: [refusal for writer in writers for refusal in writer.refusals]
    yield start
    for writer in writers:
        writer.kill()
