NEEDS_net = $(BUILD)/collided
