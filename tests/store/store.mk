# fake_disk.c stands between the store and the system.
NEEDS_store = $(BUILD)/collided
LINK_store = $(FAILING_MALLOC) \
	$(call wrap,openat pread pwrite ftruncate fdatasync fsync renameat unlinkat uv_now log_line)
