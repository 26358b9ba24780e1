import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_home(tmp_path, tmp_path_factory, monkeypatch):
    """No test sees the developer's pairings or running simulator, and each works in an empty folder."""
    monkeypatch.setenv("BUGBOT_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.delenv("BUGBOT_ROBOT", raising=False)
    monkeypatch.chdir(tmp_path)
