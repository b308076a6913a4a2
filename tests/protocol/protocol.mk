NEEDS_protocol = $(BUILD)/collided $(BUILD)/collide
TEST_PACKAGES += netcat-openbsd
