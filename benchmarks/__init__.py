"""deixis beside its peers, on the same files in one run: `python -m benchmarks --help`."""
