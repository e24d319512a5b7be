"""Each stage is one of the workflow's jobs: it reads shards, computes, and writes shards."""
