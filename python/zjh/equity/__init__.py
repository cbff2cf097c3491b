"""A hand's chances in one showdown against random and known hands."""
