# make fuzz    runs each libFuzzer target for FUZZ_SECONDS; FUZZ_TARGET=... chooses among them
# `make test` runs each for a fixed number of seeded inputs.

FUZZ_SECONDS ?= 60
FUZZ_TARGETS := request json collider tiled-json tiled-xml ldtk geojson png journal recording
FUZZ_TARGET ?= $(FUZZ_TARGETS)
FUZZ_PACKAGES := clang libclang-rt-dev
FUZZ_WRAPPED = $(call wrap,open stat realpath fsync fdatasync)
TEST_PACKAGES += $(FUZZ_PACKAGES)
EXTRA_TESTS += fuzz-briefly

.PHONY: fuzz fuzz-briefly fuzzer

$(BUILD)/fuzzer: $(call objects,$(wildcard tests/fuzz/*.c) \
		$(addprefix tests/support/,allocator.c local.c files.c)) \
		$(BUILD)/libserver.a $(BUILD)/libcollide.a
	$(LINK) -fsanitize=fuzzer $^ $(FUZZ_WRAPPED) $(SERVER_LIBS) -o $@

fuzzer:
	@+$(SUBMAKE) BUILD=$(BUILD)/fuzz CC=clang VARIANT='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		$(BUILD)/fuzz/fuzzer

fuzz:
	@$(NEED) $(BUILD_PACKAGES) $(FUZZ_PACKAGES)
	@+$(SUBMAKE) fuzzer
	tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGET)

fuzz-briefly: fuzzer
	@tests/fuzz/run $(BUILD)/fuzz briefly $(FUZZ_TARGETS)
