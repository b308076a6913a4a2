NEEDS_shot = $(call helpers,query) $(call helpers,world)
