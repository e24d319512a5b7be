"""These limits on input bound the time and memory of every reader."""

MAX_NODES = 500  # This counts the observed variables.
MAX_NAMES = 5_000  # This counts the latent variables too.
MAX_NAME_LENGTH = 200
MAX_EDGES = 500_000  # Edges count as written, in every group. The complete graph on 500 nodes has 374,250.
MAX_GROUPS = 100
MAX_BYTES = 8 << 20
MAX_TOKENS = 250_000  # This counts words and signs, in the formats that have a grammar.
MAX_NESTING = 40
MAX_CALLS = 20  # This counts the models that one R script fits.

# These bound one expression, with the definitions that it uses written out, and one number.
MAX_OPERATIONS = 5_000
MAX_DEPTH = 200
MAX_DIGITS = 100
