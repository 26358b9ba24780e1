import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from bugbot import BugBotError
from bugbot_server.station import Station
from bugbot_sim.scene import Scene
from helpers import serving

WANDER, SEA, CHANNEL = IDS = [f"bugbot_lessons:BugBot/{name}-v0" for name in ("Wander", "OpenSea", "Channel")]


def episode(env, policy, seed=1):
    observation, _ = env.reset(seed=seed)
    seen, over = [observation], False
    while not over:
        observation, _, crashed, cut_off, info = env.step(policy(observation))
        seen.append(observation)
        over = crashed or cut_off
    return np.array(seen), crashed, info


@pytest.mark.parametrize(
    ("name", "options"), [*((name, {}) for name in IDS), (WANDER, {"observation": "states"})]
)
def test_check_env(name, options):
    with gymnasium.make(name, render_mode="rgb_array", **options) as env:
        check_env(env.unwrapped)
        env.reset()
        assert len(np.unique(env.render().reshape(-1, 3), axis=0)) >= 4


@pytest.mark.parametrize("name", IDS)
def test_sync_and_async_vectors_agree_and_seeds_repeat(name):
    def rollout(mode, seed):
        envs = gymnasium.make_vec(name, 2, vectorization_mode=mode)
        seen = [
            envs.reset(seed=seed)[0],
            *(envs.step(np.array([step % 4 > 0, step % 5 < 2], int))[0] for step in range(110)),
        ]
        envs.close()
        return np.array(seen)

    first = rollout("sync", 1)
    assert np.array_equal(first, rollout("async", 1))
    assert not np.array_equal(first, rollout("sync", 5))


def test_the_task_s_rules_judge_an_episode():
    with gymnasium.make(WANDER, observation="states") as env:
        assert episode(env, lambda state: int(state == 0))[2]["is_success"]
        assert "kept pushing" in episode(env, lambda state: 0)[2]["failures"]
    with gymnasium.make(SEA) as env:
        assert episode(env, lambda seen: int(seen[0] < 0.75))[2]["is_success"]
    with gymnasium.make(CHANNEL) as env:
        _, crashed, info = episode(env, lambda seen: int(seen[0] < 0.75))
        assert crashed and "east pier" in info["failures"]


def test_through_a_socket_it_is_the_same_robot():
    def policy(seen):
        return int(seen[16:32].min() < 20)

    with serving(Station(Scene().prepare).ask) as address:
        with gymnasium.make(WANDER, robot=address) as remote, gymnasium.make(WANDER) as local:
            assert np.array_equal(episode(remote, policy)[0], episode(local, policy)[0])
        with gymnasium.make(CHANNEL, robot=address) as env:
            episode(env, lambda seen: 1)
            assert env.reset(options={"x": 3})[0].tolist() == [0, 3]


def test_odd_actions_and_stepping_after_the_end():
    with gymnasium.make(CHANNEL) as env:
        episode(env, lambda seen: np.array([1]))
        with pytest.raises(BugBotError, match="reset"):
            env.step(0)
        env.reset()
        with pytest.raises(BugBotError, match="must be 0 or 1"):
            env.step(np.array([0, 1]))
