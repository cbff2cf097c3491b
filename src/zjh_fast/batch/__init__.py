"""Arrays of hands, ranked by the fastest kernel that the CPU can run."""
