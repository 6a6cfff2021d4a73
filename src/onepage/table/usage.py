"""How much room a table takes, and all of them."""

from onepage.store import usage
from onepage.table.home import Home
from onepage.table.stored import Table


def bytes_of(home: Home, table: Table) -> int:
    return usage.table_bytes(home._database, table.id)


def bytes_in(home: Home) -> int:
    return usage.file_bytes(home._database)
