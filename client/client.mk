# The C client library, and the collide command on top of it.

BUILD_PACKAGES += libedit-dev libmicrohttpd-dev
CLIENT_OBJECTS := $(call objects,$(wildcard client/lib/*.c))
GENERATED += $(BUILD)/generated/operations.inc

all: $(BUILD)/collide $(BUILD)/libcollide-client.a

$(BUILD)/libcollide-client.a: $(CLIENT_OBJECTS)

$(BUILD)/collide: $(call objects,$(wildcard client/cli/*.c client/web/*.c)) \
		$(BUILD)/libcollide-client.a
	$(LINK) $^ $(shell pkg-config --libs libedit libmicrohttpd) -lm -o $@

# The command's arguments and help come from the daemon's table, embedded as a list of bytes.
$(BUILD)/generated/operations.json: $(BUILD)/collided
	@mkdir -p $(@D)
	@$< --operations >$@

$(BUILD)/generated/operations.inc: $(BUILD)/generated/operations.json
	@od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$(call objects,client/cli/table.c): $(BUILD)/generated/operations.inc
