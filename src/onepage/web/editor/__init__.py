"""The editor of game files. The text is the game: the form reads it, and each change in the form rewrites it."""
