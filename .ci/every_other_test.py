"""A pytest plugin that keeps every other test, and so takes some of each file, whatever the files are called.

If no test is left, pytest fails with status 5.
"""

import pytest


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    config.hook.pytest_deselected(items=items[1::2])
    del items[1::2]
