NEEDS_narrowphase = $(call helpers,geometry)
