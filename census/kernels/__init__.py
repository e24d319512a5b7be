"""The arithmetic of this package runs both interpreted and compiled."""
