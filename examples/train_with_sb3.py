"""Train a neural network to wander with Stable-Baselines3, and then let it drive through the socket.

pip install ".[gym]" stable-baselines3
python examples/train_with_sb3.py [ROBOT]
"""

import sys

import gymnasium
import numpy as np
from gymnasium.wrappers import TransformObservation
from stable_baselines3 import PPO

WANDER = "bugbot_lessons:BugBot/Wander-v0"


def for_a_network(env: gymnasium.Env) -> gymnasium.Env:
    """The two level rows as nearness from 0 to 1, and the bump."""

    def shrink(observation: np.ndarray) -> np.ndarray:
        return np.append(1 - np.minimum(observation[16:32], 50) / 50, observation[64])

    return TransformObservation(env, shrink, gymnasium.spaces.Box(0, 1, (17,)))


model = PPO("MlpPolicy", for_a_network(gymnasium.make(WANDER)), gamma=0.9, seed=1, device="cpu")
model.learn(60_000)

with for_a_network(gymnasium.make(WANDER, robot=sys.argv[1] if len(sys.argv) > 1 else "sim")) as env:
    observation, info = env.reset(seed=1)
    total, over = 0.0, False
    while not over:
        action, _ = model.predict(observation, deterministic=True)
        observation, reward, _, over, info = env.step(action)
        total += float(reward)
print(f"reward: {total:.0f}, bumps: {info['bumps']}")
