"""Dice notation: text becomes a tree, and the tree becomes a roll or exact odds. Knows no game."""
