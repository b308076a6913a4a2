LINK_faults = $(SCARCITY) $(call wrap,fsync fdatasync log_line)
