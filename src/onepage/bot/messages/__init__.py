"""Entries, sheets and odds, drawn as Discord messages."""
