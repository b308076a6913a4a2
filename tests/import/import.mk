NEEDS_import = $(BUILD)/collided

# The JSON Schema and the daemon must agree on which collider files are good.

TEST_PACKAGES += python3-jsonschema
EXTRA_TESTS += test-schema

.PHONY: test-schema
test-schema: $(BUILD)/collided
	/usr/bin/python3 tests/import/check_schema.py $<
