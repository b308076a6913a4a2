NEEDS_query = $(call helpers,world)
