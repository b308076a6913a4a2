# make dist    packs the files that git tracks into build/collided-VERSION.tar.gz

DIST := collided-$(VERSION)

.PHONY: dist
dist:
	@test -e .git || { echo "make dist needs a git checkout." >&2; exit 1; }
	@mkdir -p $(BUILD)
	git ls-files -z >$(BUILD)/$(DIST).files
	tar --create --null --files-from=$(BUILD)/$(DIST).files --transform='s|^|$(DIST)/|S' \
		--owner=0 --group=0 --numeric-owner --mode=go=u-w --mtime="@$$(git log -1 --format=%ct)" \
		--use-compress-program='gzip -9n' --file=$(BUILD)/$(DIST).tar.gz
	@rm $(BUILD)/$(DIST).files
