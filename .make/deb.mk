# make deb    builds build/collided_VERSION_ARCH.deb, with Debian's compiler flags

.PHONY: deb
deb:
	@$(NEED) $(BUILD_PACKAGES) dpkg-dev
	rm -rf $(BUILD)/deb/debian
	@+export DEB_BUILD_MAINT_OPTIONS='hardening=+all optimize=-lto' && \
	$(SUBMAKE) install BUILD=$(BUILD)/deb DESTDIR='$(abspath $(BUILD))/deb/debian/collided' \
		PREFIX=/usr LIBDIR="/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)" \
		UNITDIR=/lib/systemd/system PYTHONDIR=/usr/lib/python3/dist-packages \
		CFLAGS="$$(dpkg-buildflags --get CFLAGS)" \
		CPPFLAGS="$$(dpkg-buildflags --get CPPFLAGS)" LDFLAGS="$$(dpkg-buildflags --get LDFLAGS)"
	@.make/build-deb $(BUILD)/deb $(VERSION)
