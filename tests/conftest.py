import os

from hypothesis import settings

os.environ["DO_NOT_TRACK"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")
