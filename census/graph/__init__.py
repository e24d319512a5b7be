"""Mixed graphs, their ids and their decompositions."""
