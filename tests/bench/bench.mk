# make bench     measures collided beside its peers; docs/benchmarks.md has the method
#   ONLY='tcp pairs' runs some parts, QUICK=1 runs small and briefly, SEED=n changes the data
#   BASE=commit builds that commit too, and races it in the same rounds

BENCH_PEERS := libbox2d-dev libchipmunk-dev libgeos-dev libqhull-dev
LINT_PACKAGES += $(BENCH_PEERS)
BENCH_OBJECTS := $(call objects,$(wildcard tests/bench/*.c)) $(BUILD)/obj/tests/bench/engine_box2d.o
BENCH_COMMIT = $(shell git describe --always --dirty 2>/dev/null || echo unknown)
BASE_COMMIT = $(or $(shell git rev-parse --short --verify --quiet '$(BASE)^{commit}'), \
	$(error BASE=$(BASE) is not a commit of this repository))
BASE_FOLDER = $(BUILD)/base/$(BASE_COMMIT)

.PHONY: bench

bench:
	@$(NEED) $(BUILD_PACKAGES) $(BENCH_PEERS) g++ redis-server python3 $(NODE_PACKAGES) $(if $(BASE),git)
	@+$(SUBMAKE) -s $(BUILD)/collided $(BUILD)/bench $(if $(BASE),$(BASE_FOLDER)/engine.so)
	@$(BUILD)/bench --daemon $(BUILD)/collided $(if $(QUICK),--quick) $(if $(SEED),--seed $(SEED)) \
		$(if $(BASE),--base $(BASE_FOLDER)) \
		--build '$(shell $(CC) --version | head -n 1), $(CFLAGS); commit $(BENCH_COMMIT)' $(ONLY)

$(BUILD)/obj/tests/bench/%.o: tests/bench/%.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(INCLUDES) -Wall -Wextra $(CFLAGS) -DNDEBUG -MMD -MP -c $< -o $@

$(BUILD)/bench: $(BENCH_OBJECTS) $(BUILD)/libcollide.a $(BUILD)/libcollide-client.a
	$(LINK) $^ -lbox2d -lchipmunk -lgeos_c -lqhull_r -luv -lstdc++ -lm -o $@

# The baseline is built by its own Makefile, with the same compiler and flags.
$(BUILD)/base/%/build/collided:
	rm -rf $(BUILD)/base/$* && mkdir -p $(BUILD)/base/$*
	git archive $* | tar -x -C $(BUILD)/base/$*
	+$(MAKE) -C $(BUILD)/base/$* BUILD=build build/collided

# Today's benchmark engine, compiled against the baseline's headers and linked to its library.
$(BUILD)/base/%/engine.so: tests/bench/engine_core.c tests/bench/bench.c \
		$(BUILD)/base/%/build/collided $(wildcard tests/bench/*.h)
	$(CC) -I$(@D)/core/include $(LANGUAGE) $(CFLAGS) $(EXACT) -fPIC -shared -Wl,-Bsymbolic \
		$(filter %.c,$^) $(@D)/build/libcollide.a -lm -o $@
