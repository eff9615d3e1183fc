import os

import pytest

from tests.support.blows import Service
from tests.support.cluster import own_cluster, programs
from tests.support.crowd import open_studies
from tests.support.installation import Installation, scratch_database


@pytest.fixture(scope="session")
def studies(tmp_path_factory):
    """One installation for all of these tests, on the kind of database that the suite runs on."""
    with scratch_database(os.environ.get("DATABASE_URL")) as url:
        yield open_studies(Installation(tmp_path_factory.mktemp("faults"), url))


@pytest.fixture(scope="module")
def service(studies):
    with Service(studies) as service:
        yield service


@pytest.fixture(scope="module")
def cluster():
    if not programs():
        pytest.skip("needs PostgreSQL's initdb")
    with own_cluster() as cluster:
        yield cluster
