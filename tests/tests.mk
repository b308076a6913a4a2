# Each tests/AREA/test_NAME.c is a Check program. The other C files of its folder, and those of
# tests/support, are helpers that any of them may use.
#   make test ONLY=geometry/hull    runs the programs whose AREA/NAME begins so

TEST_PACKAGES += check libgmp-dev
TEST_LIBS = $(shell pkg-config --libs check gmp) $(SERVER_LIBS)
SANITIZE := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

TEST_SOURCES := $(wildcard tests/*/test_*.c)
test_name = $(subst /test_,/,$(1:tests/%.c=%))
CHOSEN_TESTS := $(filter $(or $(addsuffix %,$(ONLY)),%),$(call test_name,$(TEST_SOURCES)))
# Sanitizers replace the allocator whose behaviour this suite tests.
CHOSEN_TESTS := $(filter-out $(if $(findstring -fsanitize,$(VARIANT)),soak/resident),$(CHOSEN_TESTS))
helpers = $(call objects,$(filter-out $(TEST_SOURCES),$(wildcard tests/$(1)/*.c)))

.PHONY: test suites

# The other parts of the build add targets to EXTRA_TESTS, to be made after the suites.
test:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@+$(SUBMAKE) -O BUILD=$(BUILD)/sanitized VARIANT='$(SANITIZE)' suites
	@+$(if $(ONLY),,$(if $(EXTRA_TESTS),$(SUBMAKE) -O $(EXTRA_TESTS)))

suites: $(addprefix suite/,$(CHOSEN_TESTS))
	$(if $^,,$(error no suite's AREA/NAME begins with $(ONLY)))

$(BUILD)/libsupport.a: $(call helpers,support)

# $(1) is AREA/NAME and $(2) is AREA. An area may set NEEDS_area to what its suites run or link, and
# LINK_area to more linker flags.
define suite_rules
$(BUILD)/tests/$(1): $(call objects,tests/$(subst /,/test_,$(1)).c) $(call helpers,$(2)) \
		$(BUILD)/libsupport.a $(BUILD)/libserver.a $(BUILD)/libcollide.a $$$$(NEEDS_$(2))
	@mkdir -p $$(@D)
	$$(LINK) $$(filter %.o,$$^) -Wl,--start-group $$(filter %.a,$$^) -Wl,--end-group \
		$$(LINK_$(2)) $$(TEST_LIBS) -o $$@
.PHONY: suite/$(1)
suite/$(1): $(BUILD)/tests/$(1)
	@COLLIDE_BUILD=$(abspath $(BUILD)) $$<
endef

.SECONDEXPANSION:
$(foreach name,$(call test_name,$(TEST_SOURCES)), \
	$(eval $(call suite_rules,$(name),$(firstword $(subst /, ,$(name))))))
