import pytest

from tests.records.transfer.sites import warned


@pytest.fixture
def leads_to(client):
    """Where an old address redirects for good, or else its status."""

    def leads_to(path):
        response = client.get(path)
        return response["Location"] if response.status_code == 301 else response.status_code

    return leads_to


@pytest.fixture
def said(load):
    return lambda files, **options: warned(load(files, **options))
