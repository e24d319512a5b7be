"""This package applies graphical criteria for identifiability, and proves their verdicts."""
