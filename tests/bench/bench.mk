# make bench     measures collided beside its peers; docs/benchmarks.md has the method
#   ONLY='tcp pairs' runs some parts, QUICK=1 runs small and briefly, SEED=n changes the data

BENCH_PEERS := libbox2d-dev libchipmunk-dev libgeos-dev libqhull-dev
LINT_PACKAGES += $(BENCH_PEERS)
BENCH_OBJECTS := $(call objects,$(wildcard tests/bench/*.c)) $(BUILD)/obj/tests/bench/engine_box2d.o
BENCH_COMMIT = $(shell git describe --always --dirty 2>/dev/null || echo unknown)

.PHONY: bench

bench:
	@$(NEED) $(BUILD_PACKAGES) $(BENCH_PEERS) g++ redis-server
	@+$(SUBMAKE) -s $(BUILD)/collided $(BUILD)/bench
	@$(BUILD)/bench --daemon $(BUILD)/collided $(if $(QUICK),--quick) $(if $(SEED),--seed $(SEED)) \
		--build '$(shell $(CC) --version | head -n 1), $(CFLAGS); commit $(BENCH_COMMIT)' $(ONLY)

$(BUILD)/obj/tests/bench/%.o: tests/bench/%.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(INCLUDES) -Wall -Wextra $(CFLAGS) -DNDEBUG -MMD -MP -c $< -o $@

$(BUILD)/bench: $(BENCH_OBJECTS) $(BUILD)/libcollide.a $(BUILD)/libcollide-client.a
	$(LINK) $^ -lbox2d -lchipmunk -lgeos_c -lqhull_r -luv -lstdc++ -lm -o $@
