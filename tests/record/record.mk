NEEDS_record = $(BUILD)/collided
LINK_record = $(FAILING_MALLOC) $(call wrap,log_line)
