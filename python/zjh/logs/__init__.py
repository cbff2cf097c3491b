"""Logs of hands, read along one road: source, batches, layout, row kernel, sink."""
