"""The `--small` option, which every benchmark honours."""

import pytest

SMALL_DIVISOR = 200


def pytest_addoption(parser):
    parser.addoption("--small", action="store_true", help="small inputs, to see that all runs")


def pytest_configure(config):
    # pytest-benchmark gives its advice as warnings, which the tests would take for errors.
    config.addinivalue_line("filterwarnings", "default")


def scaled(config, count):
    return max(count // SMALL_DIVISOR, 1) if config.getoption("small") else count


@pytest.fixture(scope="session")
def size(pytestconfig):
    """`size(n)` is n, or much less under --small."""
    return lambda count: scaled(pytestconfig, count)


def pytest_generate_tests(metafunc):
    """A name holds its size, so that a saved run is compared only with one of the same size."""
    if "hot_path" in metafunc.fixturenames:
        from hot_paths import HOT_PATHS

        cases = [(path, scaled(metafunc.config, path.items)) for path in HOT_PATHS.values()]
        names = [f"{path.name}-{items}" for path, items in cases]
        metafunc.parametrize(("hot_path", "items"), cases, ids=names)
