"""Parts of the panels' forms that several of them share, or that few tables use."""
