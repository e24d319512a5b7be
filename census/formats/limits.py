"""The limits on input, which bound the time and memory of every reader."""

MAX_NODES = 500
MAX_NAMES = 5_000  # nodes and latent variables together
MAX_NAME_LENGTH = 200
MAX_EDGES = 500_000  # as written, with repeats and groups expanded; the complete graph on 500 nodes has 374,250
MAX_BYTES = 8 << 20
MAX_TOKENS = 250_000  # words and signs, in the formats that have a grammar
MAX_NESTING = 40
