# The C client library.

CLIENT_OBJECTS := $(call objects,$(wildcard client/lib/*.c))

all: $(BUILD)/libcollide-client.a

$(BUILD)/libcollide-client.a: $(CLIENT_OBJECTS)
