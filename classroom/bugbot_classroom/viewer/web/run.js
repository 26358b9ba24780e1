// A recording, with quick answers to "how were things at time t?".
const COURSES = JSON.parse(document.getElementById("courses").textContent);
const BUMP_HOLD = 1 / 3;

/** How many of `count` items, whose times are in order, had happened by `time`. */
function countUpTo(time, count, timeOf) {
  let low = 0, high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(middle) <= time + 1e-6) low = middle + 1; else high = middle;
  }
  return low;
}
const happened = (time, events) => countUpTo(time, events.length, i => events[i][0]);
const latest = (time, events) => events[happened(time, events) - 1];

class Run {
  constructor(recording) {
    Object.assign(this, { poses: [], frame_times: [], frames: [], marks: [], lights: [], output: [] });
    Object.assign(this, { contacts: [], charts: new Map(), tables: [], glimpses: [], starts: [], boats: [] });
    this.add(recording);
  }

  /** From the base64 of a .json.gz file. */
  static async unpack(text) {
    const letters = atob(text.trim()), bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Run(await new Response(json).json());
  }

  /** Takes in what a growing recording has gained. */
  add(news) {
    const extend = (track, more) => { for (const item of more) track.push(item); };
    for (const track of ["poses", "frame_times", "frames", "marks", "lights", "output"]) extend(this[track], news[track]);
    if (news.contacts.length) this.contacts.pop();  // the last is sent again, as it may have grown
    extend(this.contacts, news.contacts);
    for (const [name, points] of Object.entries(news.charts)) {
      if (!this.charts.has(name)) this.charts.set(name, []);
      extend(this.charts.get(name), points);
    }
    for (const { name, rows, columns, history } of news.tables) {
      let table = this.tables.find(each => each.name === name);
      if (!table) this.tables.push(table = { name, history: [] });
      extend(table.history, history.map(([time, cells]) => [time, { rows, columns, cells }]));
    }
    for (const mark of news.marks) {
      const [kind, course, direction, deadZone] = mark[1].split(" ");
      if (kind === "episode" || kind === "race") this.starts.push(mark);
      if (kind === "boat" && Object.hasOwn(COURSES, course))
        this.boats.push([mark[0], { ...COURSES[course], direction: +direction, deadZone: +deadZone }]);
    }
    for (const fact of ["robot", "build", "seed", "mat", "connected", "seconds", "ending", "full", "task", "checks"])
      this[fact] = news[fact];
  }

  get poseCount() { return this.poses.length >> 2; }
  posesBy(time) { return countUpTo(time * 1000, this.poseCount, i => this.poses[4 * i]); }

  /** A real robot's path is drawn as seen from its start. */
  onMat(x, y, heading = 0) {
    if (this.mat || !this.poseCount) return { x, y, heading };
    const [, x0, y0, facing] = this.poses.slice(0, 4).map(value => value / 1000), turn = facing * Math.PI / 180;
    const dx = x - x0, dy = y - y0, sin = Math.sin(turn), cos = Math.cos(turn);
    return { x: dx * cos - dy * sin, y: dx * sin + dy * cos, heading: heading - facing };
  }

  pose(index) {
    const at = 4 * index, poses = this.poses;
    return this.onMat(poses[at + 1] / 1000, poses[at + 2] / 1000, poses[at + 3] / 1000);
  }

  poseAt(time) {
    if (!this.poseCount) return null;
    const before = Math.max(0, this.posesBy(time) - 1), after = Math.min(before + 1, this.poseCount - 1);
    const span = this.poses[4 * after] - this.poses[4 * before], a = this.pose(before), b = this.pose(after);
    const part = span > 0 ? Math.max(0, (time * 1000 - this.poses[4 * before]) / span) : 0;
    const between = key => a[key] + (b[key] - a[key]) * part;
    return { x: between("x"), y: between("y"), heading: between("heading") };
  }

  /** The newest depth frame: one that the script read, or one glimpsed for a live page. */
  frameAt(time) {
    const count = Math.min(this.frame_times.length, this.frames.length >> 6);
    const index = countUpTo(time, count, i => this.frame_times[i]) - 1, glimpse = latest(time, this.glimpses);
    if (glimpse && (index < 0 || glimpse[0] > this.frame_times[index])) return { time: glimpse[0], grid: glimpse[1] };
    return index < 0 ? null : { time: this.frame_times[index], grid: this.frames.slice(64 * index, 64 * index + 64) };
  }

  isBumping(time) { return time <= (latest(time, this.contacts)?.[1] ?? -1) + BUMP_HOLD; }
  courseAt(time) { return latest(time, this.boats)?.[1]; }
  get passed() { return this.ending && this.checks.length ? this.checks.every(check => check.passed) : null; }
}
