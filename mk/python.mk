# The Python package. `pip install .` needs none of this.
.PHONY: test-python bench-python

test-python:
	ci/test-python

bench-python: $(BUILD)/libforeshore.so
	$(PYTHON) -m venv $(BUILD)/python-bench
	$(BUILD)/python-bench/bin/pip install -q .
	$(BUILD)/python-bench/bin/python -I python/overhead.py $(BUILD)/libforeshore.so
	$(BUILD)/python-bench/bin/python -I python/jobs.py
