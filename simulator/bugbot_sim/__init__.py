"""The simulated robot: a PyBullet mat with boxes, behind the same server core as a real one."""
