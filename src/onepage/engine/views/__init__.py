"""What one seat sees of a table and of its log. Every view is built up from what the seat may see, never cut down."""

from onepage.engine.views.entries import Done, EntryView, OfferView, entry_view
from onepage.engine.views.table import Asked, CallView, CardView, SheetView, TableView, table_view

__all__ = [
    "Asked",
    "CallView",
    "CardView",
    "Done",
    "EntryView",
    "OfferView",
    "SheetView",
    "TableView",
    "entry_view",
    "table_view",
]
