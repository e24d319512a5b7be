"""Maximum likelihood and the geometry of models."""
