NEEDS_broadphase = $(call helpers,world)
