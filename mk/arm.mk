# The neon back end, from a machine that is not ARM: see docs/arm-and-wasm.md.
.PHONY: test-neon estimate-neon

test-neon:
	$(PYTHON) tests/hardening/run.py --build $(BUILD)/arm-wasm $(NEON_FLAGS) neon

estimate-neon:
	@$(PYTHON) bench/arm_estimate.py $(NEON_FLAGS)
