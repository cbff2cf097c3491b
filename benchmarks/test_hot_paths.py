"""Every hot path as a plain pytest-benchmark test, with no rival and no clock of its own."""

import pytest

import zjh


def test_speed(benchmark, hot_path, items, tmp_path, monkeypatch):
    for library in hot_path.needs:
        pytest.importorskip(library)
    monkeypatch.chdir(tmp_path)
    benchmark.group = hot_path.group
    benchmark.extra_info["kernel"] = zjh.kernel()
    assert benchmark(hot_path.prepare(items)) == items
