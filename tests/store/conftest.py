from tests.records.conftest import command  # noqa: F401
