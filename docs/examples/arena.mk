# make demo      plays a 64-player arena against a daemon of its own; SEED=n plays another
# make watch     plays it in real time for an hour, recorded, and prints the inspector's URL

EXTRA_TESTS += test-arena

.PHONY: demo watch test-arena

demo:
	@$(NEED) $(BUILD_PACKAGES)
	@+$(SUBMAKE) -s test-arena

watch:
	@$(NEED) $(BUILD_PACKAGES)
	@+$(SUBMAKE) -s $(BUILD)/collided $(BUILD)/collide $(BUILD)/arena
	@docs/examples/arena/run watch $(BUILD) $(SEED)

test-arena: $(BUILD)/collided $(BUILD)/arena
	docs/examples/arena/run demo $(BUILD) $(SEED)

$(BUILD)/arena: $(call objects,$(wildcard docs/examples/arena/*.c)) $(BUILD)/libcollide-client.a
	$(LINK) $^ -lm -o $@
