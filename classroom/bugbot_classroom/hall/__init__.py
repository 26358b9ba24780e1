"""`bugbot sim`: simulators that stay up, for one user or for a class."""
