"""The parts of a lookup's record, a module for each group of keys."""
