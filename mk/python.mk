# The Python package. `pip install .` needs none of this.
.PHONY: test-python bench-python fuzz-python

test-python:
	ci/test-python

bench-python: $(BUILD)/libforeshore.so
	$(PYTHON) -m venv $(BUILD)/python-bench
	$(BUILD)/python-bench/bin/pip install -q .
	$(BUILD)/python-bench/bin/python -I python/overhead.py $(BUILD)/libforeshore.so
	$(BUILD)/python-bench/bin/python -I python/jobs.py

fuzz-python:
	$(PYTHON) -m venv $(BUILD)/python-fuzz
	$(BUILD)/python-fuzz/bin/pip install -q . -c tests/python/requirements.txt atheris
	$(BUILD)/python-fuzz/bin/python tests/python/fuzz.py $(BUILD)/python-corpus $(FUZZ_SECONDS)
