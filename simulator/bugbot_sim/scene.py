"""Puts a simulated robot on a mat, ready for a script."""

from msgspec import Struct, field

from bugbot.protocol import Message
from bugbot_server.body import Build
from bugbot_server.core import Core
from bugbot_server.recording import Recording
from bugbot_sim import mat as mats
from bugbot_sim.flaws import Flaws, flaws_for
from bugbot_sim.mat import Mat

DEFAULT_MAT = "wander"
DEFAULT_SEED = 1


class Scene(Struct, frozen=True, kw_only=True):
    """What has been decided about a simulated run. The script's hello may choose what is left as None."""

    mat: Mat | None = None
    seed: int | None = None
    perfect: bool = False
    build: Build = field(default_factory=Build)
    veer: float | None = None
    """A real robot's, as measured. The seed then leaves the speeds and the veer alone."""

    def prepare(self, hello: Message) -> Core:
        from bugbot_sim.body import SimBody  # so that a Scene can be described without PyBullet

        mat = self.mat or mats.built_in(hello.get("mat") or DEFAULT_MAT)
        seed = next(seed for seed in (self.seed, hello.get("seed"), DEFAULT_SEED) if seed is not None)
        layout = mat.lay_out(seed, self.build)
        flaws = Flaws() if self.perfect else flaws_for(seed)
        if self.veer is not None and not self.perfect:
            flaws = flaws._replace(speed_gain=1, spin_gain=1, veer=self.veer)
        body = SimBody(f"mat {mat.name}, seed {seed}", layout, mat.start_pose(seed), self.build, flaws)
        return Core(body, Recording(robot="simulator", build=self.build, seed=seed, mat=layout))
