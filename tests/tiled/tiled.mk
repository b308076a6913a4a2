NEEDS_tiled = $(call helpers,import) $(BUILD)/collided
