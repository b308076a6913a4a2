# Linker flags that send calls of each function NAME to __wrap_NAME.
wrap = $(foreach name,$(1),-Xlinker --wrap=$(name))
FAILING_MALLOC = $(call wrap,malloc calloc realloc strdup emalloc erealloc)
