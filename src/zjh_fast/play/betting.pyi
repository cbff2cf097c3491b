# Compiled from python/zjh/table/betting.py, whose annotations are its types.
