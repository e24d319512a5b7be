"""Arithmetic that runs both interpreted and compiled."""
