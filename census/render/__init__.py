"""This package turns results into documents, and prints those as terminal text or HTML. It also writes JSON."""
