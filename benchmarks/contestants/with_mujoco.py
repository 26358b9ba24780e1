"""MuJoCo: 0.02 s steps and 64 rangefinders. With the argument `lazy`, it scans only for each decision."""

import math
import sys

import mujoco

import work

DT = 0.02
LAZY = "lazy" in sys.argv

solids = [f'<geom type="box" pos="{x} {y} .05" size="{w / 2} {h / 2} .05"/>' for x, y, w, h in work.SOLIDS]
zones = [(side, up) for up in work.SLOPES for side in work.SLOPES]
sites = [f'<site name="zone{n}" zaxis="1 {side} {up}"/>' for n, (side, up) in enumerate(zones)]
finders = [f'<rangefinder site="zone{n}"/>' for n in range(64)]
model = mujoco.MjModel.from_xml_string(f"""
<mujoco>
  <option timestep="{DT}" integrator="implicitfast"/>
  <worldbody>
    <geom type="plane" size="2 2 .1"/> {"".join(solids)}
    <body pos="{work.START[0]} {work.START[1]} .03">
      <joint name="x" type="slide" axis="1 0 0"/> <joint name="y" type="slide" axis="0 1 0"/>
      <joint name="yaw" axis="0 0 1"/>
      <geom type="cylinder" size="{work.RADIUS} .02" mass=".2"/> {"".join(sites)}
    </body>
  </worldbody>
  <actuator>
    <velocity joint="x" kv="10"/> <velocity joint="y" kv="10"/> <velocity joint="yaw" kv=".01"/>
  </actuator>
  <sensor>{"".join(finders)}</sensor>
</mujoco>""")
data = mujoco.MjData(model)
count, no_sensors = work.substeps(DT), int(mujoco.mjtDisableBit.mjDSBL_SENSOR)


def step(speed: float, spin: float) -> tuple[float, bool]:
    yaw, steps = data.qpos[2], count()
    data.ctrl[:] = speed * math.cos(yaw), speed * math.sin(yaw), spin
    if LAZY:
        model.opt.disableflags = no_sensors
        mujoco.mj_step(model, data, steps - 1)
        model.opt.disableflags, steps = 0, 1
    mujoco.mj_step(model, data, steps)
    level = data.sensordata.tolist()[32:40]
    return min(metres if metres >= 0 else 2 for metres in level) - work.RADIUS, data.ncon > 0


work.wander(step)
