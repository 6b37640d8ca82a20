"""Bundles the inspector's page with a game that imports the inspector."""

from pathlib import Path

datas = [(str(Path(__file__).parents[1] / "inspector/static"), "gameframework/inspector/static")]
