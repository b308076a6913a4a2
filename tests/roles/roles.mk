NEEDS_roles = $(call helpers,import)
