"""This package finds ML degrees: homotopy counts critical points from below, and power series from above."""
