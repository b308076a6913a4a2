NEEDS_render = $(call helpers,import) $(BUILD)/collided
