"""A hand's chances, counted exactly or sampled."""
