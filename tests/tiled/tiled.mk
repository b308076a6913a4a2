NEEDS_tiled = $(call helpers,import) $(BUILD)/collided

# tmxrasterizer, which the other orientations are compared with.
TEST_PACKAGES += tiled
