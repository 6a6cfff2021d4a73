"""Play one-page tabletop role-playing games."""
