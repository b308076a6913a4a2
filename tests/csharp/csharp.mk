# make test-csharp    tests the C# client under Mono, which is Unity's runtime
# make test-dotnet    formats, packs and tests it with the .NET 8 SDK, which must be on PATH

MONO_PACKAGES := mono-mcs mono-runtime libmono-system-numerics4.0-cil
TEST_PACKAGES += $(MONO_PACKAGES)
EXTRA_TESTS += test-csharp

MCS := mcs -optimize -debug -warnaserror -r:System.Numerics

.PHONY: test-csharp test-dotnet

$(BUILD)/mono/Collided.dll: $(wildcard client/csharp/Runtime/*.cs)
	@mkdir -p $(@D)
	$(call brief,MCS $@)$(MCS) -target:library $^ -out:$@

$(BUILD)/mono/tests.exe: $(wildcard tests/csharp/*.cs) $(BUILD)/mono/Collided.dll
	$(call brief,MCS $@)$(MCS) $(filter %.cs,$^) -r:$(lastword $^) -out:$@

test-csharp: $(BUILD)/mono/tests.exe $(BUILD)/collided
	$(WITH_PROXY) mono --debug $<

DOTNET_STAGE := $(abspath $(BUILD))/dotnet
DOTNET = DOTNET_CLI_HOME=$(DOTNET_STAGE) DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 \
	DOTNET_GENERATE_ASPNET_CERTIFICATE=0 MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false dotnet

# dotnet builds inside a project's folder, so it gets copies. The tests then use the packed client,
# from the only package source.
test-dotnet: $(BUILD)/collided
	rm -rf $(DOTNET_STAGE) && mkdir -p $(DOTNET_STAGE)/packages
	cp -R client/csharp $(DOTNET_STAGE)/client && cp -R tests/csharp $(DOTNET_STAGE)/tests
	$(DOTNET) restore -v q --source $(DOTNET_STAGE)/packages $(DOTNET_STAGE)/client
	$(DOTNET) pack -v q --no-restore -warnaserror -o $(DOTNET_STAGE)/packages $(DOTNET_STAGE)/client
	$(DOTNET) build -v q --source $(DOTNET_STAGE)/packages -warnaserror -o $(DOTNET_STAGE)/bin \
		$(DOTNET_STAGE)/tests
	$(WITH_PROXY) dotnet $(DOTNET_STAGE)/bin/Tests.dll
	$(DOTNET) format --no-restore --verify-no-changes $(DOTNET_STAGE)/client
	$(DOTNET) format whitespace --verify-no-changes --folder --include tests/csharp docs/examples
