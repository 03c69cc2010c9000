"""`pytest --claims claims/`. Every pytest run loads this module, so it imports nothing more."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("claims", "one test per claim, from claim-harness")
    group.addoption("--claims", action="append", metavar="PATH", help="a claim file or folder")
    group.addoption(
        "--claims-scale", default="standard", metavar="S", help="quick, standard or paper"
    )
    group.addoption("--claims-out", default="out", metavar="DIR", help="for results and reports")
    group.addoption("--claims-baseline", metavar="PATH", help="saved results; fail only on drift")
    group.addoption(
        "--claims-allow-code", action="store_true", help="run the claim files' own code"
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("claims"):
        from harness.outputs.pytest_items import ClaimCollection

        config.pluginmanager.register(ClaimCollection())
