// Follows a robot that is running now, and passes the buttons and arrow keys back.
const ARROWS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const MOST_GLIMPSES = 20000;
const held = new Set();
let state = {}, toldPace;

const send = listen(update => {
  const first = state.driving === undefined;
  state = update;
  if (first) player.setSpeed(update.speed ?? Infinity);
  if (update.fresh) {
    const run = new Run(update.news);
    toldPace = undefined;
    player.open(run, { time: first ? run.seconds : 0 });
  } else player.run.add(update.news);
  if (update.glimpse && player.run.glimpses.push(update.glimpse) > MOST_GLIMPSES) player.run.glimpses.splice(0, MOST_GLIMPSES / 2);
  if (!update.driving && !player.run.ending && player.playing) player.time = player.run.seconds;
  player.changed = true;
  byId("stop").disabled = !update.driving;
  const idle = update.keys ? "Run a program, or drive with the arrow keys" : player.run.ending ? "The run is over" : "Waiting for the program";
  setText(byId("status"), update.driving ? "A program is driving" : idle);
}, () => {
  byId("stop").disabled = true;
  setText(byId("status"), player.run?.ending ? "The run is over. You can still replay it" : "Not connected to bugbot");
  state = {};
});

player.onPace = speed => {
  if (player.run?.ending) speed = player.speed;  // replaying the last run must not hold up the next
  if (speed !== toldPace && send({ speed: speed === Infinity ? null : speed }) !== false) toldPace = speed;
};

function stop() {
  send({ stop: true });
  player.playing = true;
  player.seek(Infinity);
}
byId("stop").onclick = stop;

function steer(slide) {
  const [ahead, side] = [0, 1].map(part => [...held].reduce((sum, key) => sum + ARROWS[key][part], 0));
  send({ drive: [70 * ahead, slide ? 70 * side : 0, slide ? 0 : 70 * side] });
}
let sliding = false;
addEventListener("keydown", event => {
  if (event.key === "Escape") stop();
  if (!(ARROWS[event.key] && state.keys && !state.driving) || event.altKey) return;
  event.preventDefault();
  held.add(event.key);
  if (!player.run.ending) Object.assign(player, { playing: true }).seek(Infinity);
  steer(sliding = event.shiftKey);
}, { capture: true });
addEventListener("keyup", event => held.delete(event.key) && steer(sliding));
addEventListener("blur", () => { held.clear(); steer(false); });
setInterval(() => held.size && steer(sliding), 150);  // the server lets go of keys that it stops hearing about
