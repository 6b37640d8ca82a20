"""Moves running machines to new descriptions, for reloads and `replace_blueprint`."""
