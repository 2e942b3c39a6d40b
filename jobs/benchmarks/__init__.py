"""The benchmarks behind docs/performance.md, docs/models.md and docs/vocab.md."""
