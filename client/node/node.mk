# Tests install the package with npm, as a user would. Lint covers all the JavaScript in the tree.

# A Node that is already on PATH is kept, wherever it came from: Debian's npm would replace it.
NODE_PACKAGES := $(shell command -v node >/dev/null || echo nodejs npm; \
	command -v npm >/dev/null || ! test -d /usr/share/nodejs || echo npm)
TEST_PACKAGES += $(NODE_PACKAGES)
EXTRA_TESTS += test-node
EXTRA_LINTS += lint-node

NODE_STAGE := $(BUILD)/node
NODE_TOOLS := client/node/lint/node_modules

.PHONY: test-node lint-node

test-node: $(BUILD)/collided
	rm -rf $(NODE_STAGE) && mkdir -p $(NODE_STAGE) && echo '{}' >$(NODE_STAGE)/package.json
	cp tests/node/*.mjs $(NODE_STAGE)
	cd $(NODE_STAGE) && npm install --loglevel=error --offline --no-audit --no-fund --install-links \
		$(abspath client/node)
	$(WITH_PROXY) node $(NODE_STAGE)/test_client.mjs

$(NODE_TOOLS)/.package-lock.json: client/node/lint/package-lock.json
	cd $(<D) && npm ci --loglevel=error --ignore-scripts --no-audit --no-fund

lint-node: $(NODE_TOOLS)/.package-lock.json
	$(NODE_TOOLS)/.bin/eslint --config client/node/lint/eslint.config.mjs client tests docs
	$(NODE_TOOLS)/.bin/tsc --project client/node/lint
	$(NODE_TOOLS)/.bin/tsc --project client/web
