"""Graphical criteria for identifiability."""
