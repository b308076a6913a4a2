NEEDS_mover = $(call helpers,world)
