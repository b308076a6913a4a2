TEST_PACKAGES += systemd procps strace haproxy openssl
NEEDS_systemd = $(BUILD)/collided
