TEST_PACKAGES += locales
NEEDS_client = $(BUILD)/libcollide-client.a $(BUILD)/collide $(BUILD)/collided \
	$(BUILD)/locale/comma/LC_NUMERIC
LINK_client = $(FAILING_MALLOC) -lutil

# A locale that writes one and a half as 1,5.
$(BUILD)/locale/comma/LC_NUMERIC:
	@mkdir -p $(@D)
	localedef -i de_DE -f ISO-8859-1 $(@D)

# Goes before the command that tests a client.
WITH_PROXY = COLLIDE_BUILD=$(abspath $(BUILD)) $(PYTHON) -B tests/client/with_proxy.py
