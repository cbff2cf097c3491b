# Compiled from python/zjh/table/settlement.py, whose annotations are its types.
