import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "tests", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("tests")


@pytest.fixture(scope="session")
def data():
    """The folder of outside data, which is not part of the project."""
    if not os.environ.get("LPSBM_DATA"):
        pytest.skip("LPSBM_DATA is not set")
    return Path(os.environ["LPSBM_DATA"])
