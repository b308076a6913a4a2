# Tests install the package with pip, as a user would. Lint covers all the Python in the tree.

PYTHON ?= /usr/bin/python3
TEST_PACKAGES += python3 python3-pip python3-setuptools python3-wheel
LINT_PACKAGES += python3-flake8 python3-mypy
EXTRA_TESTS += test-python
EXTRA_LINTS += lint-python

PYTHON_FILES = $(shell find $(wildcard core server client tests docs systemd .make) \
	\( -name node_modules -o -name build \) -prune -o -name '*.py' -print)
PYTHON_STAGE := $(abspath $(BUILD))/python

.PHONY: test-python lint-python

# pip builds inside the folder that it is given, so it gets a copy.
test-python: $(BUILD)/collided
	rm -rf $(PYTHON_STAGE) && mkdir -p $(PYTHON_STAGE) && cp -R client/python $(PYTHON_STAGE)/source
	$(PYTHON) -m pip install --quiet --root-user-action=ignore --no-index --no-build-isolation \
		--target $(PYTHON_STAGE)/site $(PYTHON_STAGE)/source
	PYTHONPATH=$(PYTHON_STAGE)/site $(WITH_PROXY) $(PYTHON) -B -X dev -m unittest discover -s tests/python

lint-python:
	$(PYTHON) -m flake8 --max-line-length 100 $(PYTHON_FILES)
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy $(filter-out tests/%,$(PYTHON_FILES))
