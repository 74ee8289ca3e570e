import pytest


@pytest.fixture(scope="session")
def lpsbm(in_process):
    return in_process
