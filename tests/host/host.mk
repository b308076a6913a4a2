NEEDS_host = $(BUILD)/collided
