import os

from hypothesis import HealthCheck, settings

os.environ["LANGUAGE"] = "en"  # Help and errors follow the locale.

# The same examples on every run, and no deadlines for a busy machine to miss.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
