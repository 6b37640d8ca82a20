"""A running machine. docs/architecture.md follows one change and one frame through it."""
