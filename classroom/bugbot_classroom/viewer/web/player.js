// Play, pause, speed and the time line, for a live run or a finished one.
const SPEEDS = [...byId("speed").options].map(option => Number(option.value));
const FLAT_OUT_SECONDS = 4;  // how long a replay takes at top speed
const MOST_BEHIND = 0.5;

const player = {
  run: null, time: 0, speed: 1, playing: true, following: true, changed: true,
  /** Told the speed at which a live simulator should go: 0 holds it. */
  onPace: () => {},

  open(run, { time = 0, playing = true } = {}) {
    Object.assign(this, { run, time, playing, following: !run.ending });
    this.refresh();
  },
  toggle() {
    if (!this.playing && this.run?.ending && this.time >= this.run.seconds) this.time = 0;
    this.playing = !this.playing;
    this.following &&= this.playing;
    this.refresh();
  },
  setSpeed(speed) {
    this.speed = speed;
    if (![...byId("speed").options].some(option => Number(option.value) === speed)) byId("speed").add(new Option(`${speed}\u00d7`, speed));
    byId("speed").value = String(speed);
    this.refresh();
  },
  seek(time) {
    if (!this.run) return;
    this.time = Math.max(0, Math.min(time, this.run.seconds));
    this.following = this.playing && this.time >= this.run.seconds;
    this.refresh();
  },
  refresh() {
    this.changed = true;
    this.onPace(this.playing && this.following ? this.speed : 0);
  },

  advance(seconds) {
    const end = this.run.seconds, before = this.time;
    const rate = this.speed === Infinity ? Math.max(end / FLAT_OUT_SECONDS, 100) : this.speed;
    this.time = Math.min(end, this.time + rate * seconds);
    if (this.following) this.time = Math.max(this.time, end - (this.speed === Infinity ? 0 : MOST_BEHIND * Math.max(rate, 1)));
    this.changed ||= this.time !== before;
    if (this.time >= end && this.run.ending) Object.assign(this, { playing: false, following: false }).refresh();
    else if (this.time >= end && !this.following) Object.assign(this, { following: true }).refresh();
  },

  draw() {
    const { run, time } = this;
    drawMat(byId("mat"), run, time);
    for (const show of [showDepth, showCompass, showRules, showDrawings, showOutput, drawTimeline]) show(run, time);
    const where = run.mat ? `mat ${run.mat.name}, seed ${run.seed}` : run.poseCount ? `${run.robot}: path from its own odometry` : "";
    setText(byId("where"), where);
    setText(byId("length"), clockText(run.seconds));
    setText(byId("play"), this.playing ? "Pause" : "Play");
    Object.assign(byId("scrub"), { max: run.seconds, value: time });
  },
};

let lastFrame = 0;
requestAnimationFrame(function frame(now) {
  requestAnimationFrame(frame);
  if (player.run && player.playing) player.advance(Math.min(now - lastFrame, 250) / 1000);
  lastFrame = now;
  if (player.run && player.changed) {
    player.changed = false;
    player.draw();
  }
});

new ResizeObserver(() => { player.changed = true; }).observe(byId("mat"));
byId("play").onclick = () => player.toggle();
byId("speed").onchange = event => { player.setSpeed(Number(event.target.value)); event.target.blur(); };
byId("scrub").oninput = event => { player.playing = false; player.seek(Number(event.target.value)); };

const faster = by => player.setSpeed((by > 0 ? SPEEDS.find(each => each > player.speed) : SPEEDS.findLast(each => each < player.speed)) ?? player.speed);
const jump = by => player.seek(player.time + by * Math.max(1, (player.run?.seconds ?? 0) / 100));
const KEYS = {
  " ": () => player.toggle(), ",": () => jump(-1), ".": () => jump(1), ArrowLeft: () => jump(-1), ArrowRight: () => jump(1),
  "-": () => faster(-1), "+": () => faster(1), "=": () => faster(1), Home: () => player.seek(0), End: () => player.seek(Infinity),
};
addEventListener("keydown", event => {
  const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, summary");
  const reading = document.querySelector(".report") && !event.target.closest(".viewer");  // there, keys scroll the page
  if (taken || reading || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});
