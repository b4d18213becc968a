"""`npm run bench`: every job beside its peers, written into docs/benchmark.md."""
