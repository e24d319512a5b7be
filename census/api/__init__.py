"""The Python interface does what the commands do, on text, paths and networkx graphs."""
