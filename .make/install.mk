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

MAJOR := $(firstword $(subst ., ,$(VERSION)))
public_forms = $(BUILD)/lib/$(1).a $(BUILD)/lib/$(1).so.$(VERSION)

.PHONY: install uninstall test-install

all: $(call public_forms,libcollide) $(call public_forms,libcollide-client)

$(call public_forms,libcollide): $(CORE_OBJECTS)
$(call public_forms,libcollide-client): $(CLIENT_OBJECTS)

$(BUILD)/lib/%.so.$(VERSION):
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$*.so.$(MAJOR) $^ -Wl,--as-needed -lm -o $@
	@ln -sf $(@F) $(@D)/$*.so.$(MAJOR) && ln -sf $(@F) $(@D)/$*.so

# Joined into one object, so that the internal names can be made local.
$(BUILD)/lib/%.a:
	@mkdir -p $(@D) && rm -f $@
	$(call brief,AR $@)$(CC) $(CFLAGS) -r -nostdlib $^ -o $(@:.a=.o) && \
		$(OBJCOPY) --localize-hidden $(@:.a=.o) && $(AR) rcs $@ $(@:.a=.o) && rm $(@:.a=.o)

install: all
install uninstall:
	@BUILD='$(BUILD)' VERSION='$(VERSION)' DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' \
		BINDIR='$(BINDIR)' LIBDIR='$(LIBDIR)' INCLUDEDIR='$(INCLUDEDIR)' DATADIR='$(DATADIR)' \
		UNITDIR='$(UNITDIR)' PYTHONDIR='$(PYTHONDIR)' .make/install-files $@

TEST_PACKAGES += g++ binutils groff-base
EXTRA_TESTS += test-install

test-install: all
	@+MAKE='$(MAKE)' BUILD='$(BUILD)' CC='$(CC)' CXX='$(CXX)' tests/install/run

LINT_PACKAGES += shellcheck
EXTRA_LINTS += lint-packaging

.PHONY: lint-packaging
lint-packaging:
	shellcheck .make/install-files .make/build-deb .make/debian/p* client/completion.bash \
		tests/install/run
