"""The lessons, the rules that mark them, and their Gymnasium environments."""

try:
    import gymnasium
except ImportError:
    pass  # it is the `gym` extra
else:
    gymnasium.register("BugBot/Wander-v0", "bugbot_lessons.gym.wander:WanderEnv")
    gymnasium.register(
        "BugBot/OpenSea-v0", "bugbot_lessons.gym.sailing:SailingEnv", kwargs={"course": "open-sea"}
    )
    gymnasium.register(
        "BugBot/Channel-v0", "bugbot_lessons.gym.sailing:SailingEnv", kwargs={"course": "channel"}
    )
