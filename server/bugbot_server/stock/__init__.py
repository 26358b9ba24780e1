"""A stock BugBot, through its USB console. It runs Python programs of its own, and cannot run ZeroMQ."""
