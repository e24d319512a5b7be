"""The constraints of a model and their graphical explanations."""
