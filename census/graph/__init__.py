"""This package holds mixed graphs, their ids and their decompositions."""
