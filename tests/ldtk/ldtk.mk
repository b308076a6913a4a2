NEEDS_ldtk = $(call helpers,import) $(BUILD)/collided
