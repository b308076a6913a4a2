# make lint      checks format and runs the linters; FILES=... narrows it to some C files
# make format    rewrites the C files in the project's format

LINT_PACKAGES += clang-format clang-tidy
FILES ?= $(shell find core server client tests docs -name node_modules -prune -o \
	\( -name '*.[ch]' -o -name '*.cpp' \) -print)
# clang-format takes any file for C, and would garble it.
C_FILES := $(filter %.c %.h %.cpp,$(FILES))
TIDY_TARGETS := $(addprefix tidy/,$(filter %.c,$(FILES)))

.PHONY: lint lint-c format $(TIDY_TARGETS)

# The other parts of the build add targets to EXTRA_LINTS, and generated headers to GENERATED.
lint:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES)
	@+$(SUBMAKE) -O -k lint-c $(if $(filter file,$(origin FILES)),$(EXTRA_LINTS))

lint-c: $(TIDY_TARGETS)
	clang-format --dry-run --Werror $(C_FILES) </dev/null

$(TIDY_TARGETS): tidy/%: $(GENERATED)
	@clang-tidy --quiet $* -- $(LANGUAGE) $(WARNINGS) -fno-caret-diagnostics

format:
	clang-format -i $(C_FILES) </dev/null
