import os
import resource
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache."""
    os.environ["WAVESMITH_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def two_gibibytes():
    """The test may map no more than that beyond what the process has."""
    old = resource.getrlimit(resource.RLIMIT_AS)
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + (2 << 30), old[1]))
    yield
    resource.setrlimit(resource.RLIMIT_AS, old)
