"""The explorer and the HTTP API. They show records, and hold no mathematics."""
