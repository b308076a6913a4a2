NEEDS_host = $(BUILD)/collided
LINK_host = $(call wrap,pwrite log_line)
