NEEDS_protocol = $(BUILD)/collided $(BUILD)/collide
TEST_PACKAGES += python3 netcat-openbsd
EXTRA_TESTS += check-reference

REFERENCE = $(BUILD)/collided --operations | /usr/bin/python3 tests/protocol/reference.py

.PHONY: reference check-reference

# docs/reference.md is made from the operation table.
reference: $(BUILD)/collided
	$(REFERENCE) > docs/reference.md

check-reference: $(BUILD)/collided
	@$(REFERENCE) | diff docs/reference.md - || { echo 'Run `make reference`.' >&2; exit 1; }
