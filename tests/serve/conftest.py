from contextlib import ExitStack

import pytest
from serving import serving


@pytest.fixture
def serve(tmp_path):
    """Start a server on this test's own home."""
    with ExitStack() as stack:
        yield lambda *flags, **names: stack.enter_context(serving(tmp_path, *flags, **names))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """For tests that teach nothing."""
    with serving(tmp_path_factory.mktemp("server"), "--max-size", 1, "--verbose") as started:
        yield started
