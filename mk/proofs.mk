# The proofs of docs/proofs.md. `make proofs ONLY=kernels/ref` runs the cases whose names start so.
RUN_PROOFS = BUILD='$(BUILD)' CC='$(CC)' $(PYTHON) tests/proofs/run --jobs $(JOBS)

.PHONY: proofs proofs-all mutants
proofs:
	@$(RUN_PROOFS) $(ONLY)

proofs-all:
	@$(RUN_PROOFS) --all $(ONLY)

# See docs/testing.md.
mutants:
	@BUILD='$(BUILD)' CC='$(CC)' $(PYTHON) tests/mutants/run
