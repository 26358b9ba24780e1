// Colours and canvas help. The colours are Okabe and Ito's, which stay apart under colour blindness.
const INK = "#17212b", FAINT = "#5a6875", BLUE = "#0072b2", SKY = "#56b4e9", RED = "#d55e00", AMBER = "#e69f00";
const radians = degrees => degrees * Math.PI / 180;

/** Sizes a canvas to its box on the page, clears it, and returns a pen that works in CSS pixels. */
function freshPen(canvas) {
  const width = canvas.clientWidth, height = canvas.clientHeight, ratio = window.devicePixelRatio || 1;
  const wanted = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== wanted[0] || canvas.height !== wanted[1]) [canvas.width, canvas.height] = wanted;
  const pen = canvas.getContext("2d"), em = parseFloat(getComputedStyle(canvas).fontSize);
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, width, height);
  Object.assign(pen, { lineCap: "round", lineJoin: "round", textBaseline: "middle", font: `${0.85 * em}px system-ui, sans-serif` });
  return { pen, width, height, em };
}

function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

function stroke(pen, points, colour, width) {
  trace(pen, points);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke();
}

function fill(pen, points, colour) {
  trace(pen, points);
  Object.assign(pen, { fillStyle: colour }).fill();
}

function disc(pen, [x, y], radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: colour }).fill();
}

function label(pen, text, x, y, align = "center", colour = FAINT, room = undefined) {
  Object.assign(pen, { textAlign: align, fillStyle: colour }).fillText(text, x, y, room);
}

/** The colour `part` of the way along a ramp, and a colour of text that shows up on it. */
function shade(ramp, part) {
  const place = Math.max(0, Math.min(1, part)) * (ramp.length - 1), low = Math.min(Math.floor(place), ramp.length - 2);
  const [r, g, b] = ramp[low].map((value, i) => Math.round(value + (ramp[low + 1][i] - value) * (place - low)));
  return { back: `rgb(${r} ${g} ${b})`, text: 0.299 * r + 0.587 * g + 0.114 * b > 135 ? "#000" : "#fff" };
}

function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;  // rewriting it would drop the user's selection
}

function clockText(seconds) {
  if (seconds < 600) return `${seconds.toFixed(1)} s`;
  const two = value => String(Math.floor(value) % 60).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}
