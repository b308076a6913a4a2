# make soak      runs the mixed load for SOAK_SECONDS on the release build; memory must stay flat
# make test      runs it briefly under the address sanitizer, and again under the thread sanitizer,
#                and checks without either that freed memory goes back to the system

SOAK_SECONDS ?= 120
NEEDS_soak = $(BUILD)/collided
EXTRA_TESTS += test-threads suite/soak/resident

.PHONY: soak test-threads

soak:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@+SOAK_SECONDS=$(SOAK_SECONDS) CK_TIMEOUT_MULTIPLIER=$$(($(SOAK_SECONDS) / 60 + 1)) \
		$(SUBMAKE) suite/soak/load

# A race ends the daemon, whose own output the tests don't show. So its report goes to a file.
RACE_REPORT = $(abspath $(BUILD))/threads/race
test-threads:
	@rm -f $(RACE_REPORT).*
	@+TSAN_OPTIONS='halt_on_error=1 log_path=$(RACE_REPORT) suppressions=$(CURDIR)/tests/soak/threads.supp' \
		$(SUBMAKE) BUILD=$(BUILD)/threads VARIANT='-O1 -fsanitize=thread' \
		suite/soak/load suite/record/restart || { cat $(RACE_REPORT).* 2>/dev/null; false; }
