"""This package serves the explorer and the HTTP API. They show results, and hold no mathematics."""
