import pytest


@pytest.fixture(scope="session")
def large_mbox(inbox, tmp_path_factory):
    """6,000 messages with subjects of their own, which is enough to start workers."""
    path, mail = tmp_path_factory.mktemp("large") / "large.mbox", inbox.read_bytes()
    copies = (mail.replace(b"\nSubject: ", b"\nSubject: %d " % at) for at in range(500))
    path.write_bytes(b"\n".join(copies))
    return path
