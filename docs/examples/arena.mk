# make demo      plays a 64-player arena against a daemon of its own; SEED=n plays another

EXTRA_TESTS += test-arena

.PHONY: demo test-arena

demo:
	@$(NEED) $(BUILD_PACKAGES)
	@+$(SUBMAKE) -s test-arena

test-arena: $(BUILD)/collided $(BUILD)/arena
	docs/examples/arena/run $^ $(SEED)

$(BUILD)/arena: $(call objects,$(wildcard docs/examples/arena/*.c)) $(BUILD)/libcollide-client.a
	$(LINK) $^ -lm -o $@
