"""Speed and memory, as ratios to hand-written code. Run `python -m tests.benchmarks`."""
