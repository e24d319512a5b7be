"""Each module here computes one group of a lookup's keys."""
