"""A run on the stack proves nothing if its service tests skip, so there a skip is a failure."""

import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and must_run(item, reason := report.longrepr[2]):
        report.outcome = "failed"
        report.longrepr = f"A stack test may not skip when LORE_TEST_STACK=1. {reason}"
    return report


def must_run(item, reason):
    # The corpus is no service, and is not in the repository.
    on_the_stack = os.environ.get("LORE_TEST_STACK") == "1"
    return on_the_stack and item.get_closest_marker("stack") and "LORE_CORPUS" not in reason
