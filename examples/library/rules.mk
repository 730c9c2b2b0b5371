# `make library` writes the demo library again. The results are committed, so the demo needs no Python.
.PHONY: library

library:
	python3 -B examples/library/generate.py examples/library
