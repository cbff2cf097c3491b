"""`make bench`: zjh beside the fastest baselines that we know, in the same run."""
