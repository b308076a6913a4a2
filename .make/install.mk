# make install, make uninstall    honour PREFIX, DESTDIR and the folders below
# make test-install               tries both in a scratch folder

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
UNITDIR ?= $(PREFIX)/lib/systemd/system
PYTHONDIR ?= $(DATADIR)/collided/python
OBJCOPY ?= objcopy

# The number before the first dot is the soname's. It rises when a public struct changes its layout.
SHARED_libcollide := libcollide.so.2.0.0
SHARED_libcollide-client := libcollide-client.so.1.0.0
public_forms = $(BUILD)/lib/$(1).a $(BUILD)/lib/$(SHARED_$(1))

.PHONY: install uninstall test-install

all: $(call public_forms,libcollide) $(call public_forms,libcollide-client)

$(call public_forms,libcollide): $(CORE_OBJECTS)
$(call public_forms,libcollide-client): $(CLIENT_OBJECTS)

soname = $(basename $(basename $(@F)))
$(addprefix $(BUILD)/lib/,$(SHARED_libcollide) $(SHARED_libcollide-client)):
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(soname) $^ -Wl,--as-needed -lm -o $@
	@ln -sf $(@F) $(@D)/$(soname) && ln -sf $(@F) $(@D)/$(basename $(soname))

# Joined into one object, so that the internal names can be made local.
$(BUILD)/lib/%.a:
	@mkdir -p $(@D) && rm -f $@
	$(call brief,AR $@)$(CC) $(CFLAGS) -r -nostdlib $^ -o $(@:.a=.o) && \
		$(OBJCOPY) --localize-hidden $(@:.a=.o) && $(AR) rcs $@ $(@:.a=.o) && rm $(@:.a=.o)

install: all
install uninstall:
	@BUILD='$(BUILD)' VERSION='$(VERSION)' DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' \
		BINDIR='$(BINDIR)' LIBDIR='$(LIBDIR)' INCLUDEDIR='$(INCLUDEDIR)' DATADIR='$(DATADIR)' \
		UNITDIR='$(UNITDIR)' PYTHONDIR='$(PYTHONDIR)' CORE_SHARED='$(SHARED_libcollide)' \
		CLIENT_SHARED='$(SHARED_libcollide-client)' .make/install-files $@

TEST_PACKAGES += g++ binutils groff-base
EXTRA_TESTS += test-install

test-install: all
	@+MAKE='$(MAKE)' BUILD='$(BUILD)' CC='$(CC)' CXX='$(CXX)' tests/install/run

LINT_PACKAGES += shellcheck
EXTRA_LINTS += lint-packaging

.PHONY: lint-packaging
lint-packaging:
	shellcheck .ci/run .make/install-files .make/build-deb .make/debian/p* client/completion.bash \
		tests/install/run docs/examples/arena/run
