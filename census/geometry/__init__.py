"""This package describes the shape of a model: its singularities, fibres and closedness, and its likelihood's bound."""
