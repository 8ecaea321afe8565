# `make` builds the library, `make demo` runs an exchange, `make test` runs the tests.
# To install, use CMake: see docs/c.md.
BUILD ?= build
PYTHON ?= python3
CFLAGS ?= -O2
WARNINGS = -Wall -Wextra -Wshadow -Wpedantic

include lib/build.mk
LIB_INPUTS = $(shell find lib crypto_nike/common -name '*.[ch]') $(wildcard crypto_nike/*/set.h)
LIB_OBJECTS = $(LIBRARY_SOURCES:%.c=$(BUILD)/lib/%.o)

.PHONY: all demo generate clean
all: $(BUILD)/libforeshore.a $(BUILD)/libforeshore.so

$(BUILD)/lib/%.o: lib/%.c $(LIB_INPUTS)
	@mkdir -p $(@D)
	$(CC) $(LIBRARY_FLAGS) $(WARNINGS) -fPIC -fvisibility=hidden -DFORESHORE_BUILD_SHARED $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/libforeshore.a: $(LIB_OBJECTS)
	$(AR) rcs $@ $^

$(BUILD)/libforeshore.so: $(LIB_OBJECTS)
	$(CC) -shared $(CFLAGS) $(LDFLAGS) $^ -o $@

$(BUILD)/demo: examples/demo.c $(BUILD)/libforeshore.a
	$(CC) -std=c11 $(WARNINGS) -Ilib/include $(CFLAGS) $(LDFLAGS) $^ -o $@

# `make demo SET=highctidh512` picks another set.
demo: $(BUILD)/demo
	@$(BUILD)/demo $(SET)

generate:
	$(PYTHON) scripts/generate

clean:
	rm -rf $(BUILD)

include $(wildcard mk/*.mk)
