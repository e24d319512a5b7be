"""This package scores a user's criterion for identifiability against the census."""
