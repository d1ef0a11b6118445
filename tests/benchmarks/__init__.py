"""Speed and memory, each against a yardstick measured in the same run. Run `python -m tests.benchmarks`."""
