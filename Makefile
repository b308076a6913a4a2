# make           builds the programs and libraries into build/, and installs nothing
# make run       serves the demo world on 127.0.0.1:7421
# make test      runs every test under the address and undefined-behaviour sanitizers
# docs/development.md lists the other targets.

BUILD ?= build
CFLAGS ?= -O2 -g
VERSION := $(shell sed -n 's/^\#define CLD_VERSION "\(.*\)"/\1/p' core/include/collide/base.h)
JOBS := $(shell nproc 2>/dev/null || echo 1)

# Exact answers depend on every operation being rounded once, so these come after the user's flags.
EXACT := -fno-fast-math -ffp-contract=off -fno-math-errno
# GCC 12 packs the two doubles of a vector through memory, which stalls the processor. Only these
# files' loops over arrays of points gain from that pass.
TUNING := -fno-tree-slp-vectorize
%/convex_axes.o %/separating_axis.o %/enclosing_circle.o: TUNING :=
# GCC's generic x86 tuning clears and copies small structs with `rep` instructions, which are slow to
# start. This adds no instruction that an older processor lacks.
X86_TUNING := $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),-mtune=skylake)
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wundef -Wvla -Wno-missing-field-initializers $(if $(WERROR),-Werror)
INCLUDES := -I. -Icore/include -Iclient/include -I$(BUILD)/generated
LANGUAGE := -std=c11 -D_GNU_SOURCE $(INCLUDES)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(TUNING) $(X86_TUNING) $(CPPFLAGS) $(CFLAGS) $(EXACT) \
	$(VARIANT) -fPIC -fvisibility=hidden -fno-semantic-interposition -MMD -MP
LINK = $(call brief,LINK $@)$(CC) $(CFLAGS) $(EXACT) $(VARIANT) $(LDFLAGS)

SERVER_MODULES := libuv libcjson zlib libzstd expat libpng libsystemd
SERVER_LIBS = $(shell pkg-config --libs $(SERVER_MODULES)) -lm -pthread
# See malloc_conf in server/main.c. The sanitizers bring their own allocators.
MALLOC_LIBS = $(if $(findstring -fsanitize,$(CFLAGS) $(VARIANT)),,-ljemalloc)

# Debian packages; each part of the build adds its own.
BUILD_PACKAGES := gcc libc6-dev pkg-config libuv1-dev libcjson-dev libbsd-dev zlib1g-dev \
	libzstd-dev libexpat1-dev libpng-dev libsystemd-dev libjemalloc-dev
NEED := .make/need-packages
# Installing comes first, so a target that may install builds in a make of its own.
SUBMAKE = $(MAKE) --no-print-directory $(if $(findstring jobserver,$(MAKEFLAGS)),,-j$(JOBS))

# A short line stands for each long command, unless V=1.
brief = $(if $(V),,@echo '  $(1)'; )

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
CORE_OBJECTS := $(call objects,$(wildcard core/*/*.c))
SERVER_OBJECTS := $(call objects,$(filter-out server/main.c,$(wildcard server/*.c server/*/*.c)))

.PHONY: all run clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/collided $(BUILD)/libcollide.a

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(call brief,CC $<)$(COMPILE) -c $< -o $@

$(BUILD)/libcollide.a: $(CORE_OBJECTS)
$(BUILD)/libserver.a: $(SERVER_OBJECTS)
$(BUILD)/%.a:
	@mkdir -p $(@D) && rm -f $@
	$(call brief,AR $@)$(AR) rcs $@ $^

$(BUILD)/collided: $(call objects,server/main.c) $(BUILD)/libserver.a $(BUILD)/libcollide.a
	$(LINK) $^ $(MALLOC_LIBS) $(SERVER_LIBS) -o $@

run:
	@$(NEED) $(BUILD_PACKAGES) netcat-openbsd
	@+$(SUBMAKE) all
	$(BUILD)/collided docs/examples/demo.json

clean:
	rm -rf $(BUILD)

include client/client.mk tests/tests.mk
include $(wildcard client/*/*.mk tests/*/*.mk docs/examples/*.mk .make/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
