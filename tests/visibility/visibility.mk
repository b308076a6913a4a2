NEEDS_visibility = $(call helpers,geometry)
