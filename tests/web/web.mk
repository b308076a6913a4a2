# make test-browser    drives the inspector in Chromium. .ci/run runs it; make test does not, to
#                      spare everyone the download.

EXTRA_TESTS += test-web
BROWSER_DRIVER := tests/web/node_modules/.package-lock.json
run_web_test = COLLIDE_BUILD=$(abspath $(BUILD)) node tests/web/$(1)

.PHONY: test-web test-browser

test-web: $(BUILD)/collided $(BUILD)/collide
	$(call run_web_test,test_http.mjs)

$(BROWSER_DRIVER): tests/web/package-lock.json
	cd $(<D) && npm ci --loglevel=error --ignore-scripts --no-audit --no-fund

test-browser:
	@$(NEED) $(BUILD_PACKAGES) $(NODE_PACKAGES) chromium
	@+$(SUBMAKE) all $(BROWSER_DRIVER)
	$(call run_web_test,test_browser.mjs)
