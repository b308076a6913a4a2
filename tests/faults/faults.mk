LINK_faults = $(FAILING_MALLOC) $(call wrap,fsync fdatasync log_line)
