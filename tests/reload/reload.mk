NEEDS_reload = $(BUILD)/collided
