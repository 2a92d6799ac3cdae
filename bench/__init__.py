"""Benchmarks and drills. Run one as `python -m bench.NAME`; `docs/performance.md` lists them."""
