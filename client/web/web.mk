# The inspector's page is built into collide: each file as its path and a list of bytes.

PAGE_FILES := $(sort $(wildcard client/web/page/*))
GENERATED += $(BUILD)/generated/page.inc

$(BUILD)/generated/page.inc: $(PAGE_FILES)
	@mkdir -p $(@D)
	@for file in $^; do \
		echo "{\"/$${file##*/}\", (const char *)(const unsigned char[]){" && \
		od -An -v -tu1 $$file | sed 's/[0-9][0-9]*/&,/g' && echo '0}},' || exit; \
	done >$@

$(call objects,client/web/site.c): $(BUILD)/generated/page.inc
