# make generate    rewrites docs/reference.md and the clients' methods and types from the table

TEST_PACKAGES += python3
EXTRA_TESTS += check-generated

.PHONY: generate check-generated

generate: $(BUILD)/generated/operations.json
	$(PYTHON) -B client/generate <$<

check-generated: $(BUILD)/generated/operations.json
	@$(PYTHON) -B client/generate --check <$<
