import pytest

from tests.support.drawing import Studio


@pytest.fixture
def studio(backend):
    return Studio()
