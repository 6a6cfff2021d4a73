"""Files that people keep and pass on: a sheet, a whole campaign, and the story so far."""

from onepage.files.campaign import export_campaign, import_campaign
from onepage.files.reading import check_size, is_campaign
from onepage.files.sheet_reader import import_sheet
from onepage.files.sheet_writer import export_sheet
from onepage.files.story import export_story

__all__ = [
    "check_size",
    "export_campaign",
    "export_sheet",
    "export_story",
    "import_campaign",
    "import_sheet",
    "is_campaign",
]
