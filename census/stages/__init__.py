"""The workflow's jobs: each reads shards, computes, and writes shards."""
