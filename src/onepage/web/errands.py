"""Actions that arrive together are saved together, because waiting for the disk is most of what an action costs."""

from collections.abc import Callable, Sequence

from onepage.errors import Refusal, StorageError
from onepage.table import Home
from onepage.web.visit import Reply, Visit

Errand = Callable[[], tuple[Visit, Reply]]
"""It must write nothing if it is refused, as `Table.do` does."""
Outcome = tuple[Visit, Reply] | Exception


def run_together(home: Home, errands: Sequence[Errand]) -> list[Outcome]:
    """Each errand's outcome, once all are on the disk. One that fails takes no other with it, unless the disk does."""
    if not errands:
        return []
    try:
        with home.writing():
            return [_attempt(errand) for errand in errands]
    except Exception as error:
        if len(errands) == 1 or isinstance(error, StorageError):
            return [error] * len(errands)
    return [outcome for errand in errands for outcome in run_together(home, [errand])]


def _attempt(errand: Errand) -> Outcome:
    try:
        return errand()
    except StorageError:
        raise
    except Refusal as refusal:
        return refusal
