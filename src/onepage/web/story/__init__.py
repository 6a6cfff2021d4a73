"""The log as a story: reading any stretch of it, searching it, and writing posts."""
