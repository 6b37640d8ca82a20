"""Draws the game. It reads the machines and never changes them."""
