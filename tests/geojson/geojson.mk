NEEDS_geojson = $(call helpers,import)
