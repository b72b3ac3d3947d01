// Unpacks the flights, builds a panel for each, and runs the clock. Text is only ever set as text.

const byId = (id) => document.getElementById(id);
const fromTemplate = (id, parent) => parent.appendChild(byId(id).content.firstElementChild.cloneNode(true));

function unpack(id) {
  const text = atob(byId(id).textContent);
  const packed = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** Gives each flight's nodes their columns. Four of them come as changes, and are summed here. */
function addColumns(flights, buffer) {
  let offset = 0;
  for (const { nodes } of flights) {
    const rows = nodes.starts.at(-1);
    for (const name of ["x", "y", "id", "node", "linked", "value"]) {
      nodes[name] = new (name === "value" ? Float32Array : Int32Array)(buffer, offset, rows);
      offset += 4 * rows;
    }
    const { x, y, id, node } = nodes;
    const lastRows = [];
    for (let row = 0; row < rows; row++) {
      node[row] += node[row - 1] ?? 0;
      const last = lastRows[node[row]];
      if (last !== undefined) for (const column of [x, y, id]) column[row] += column[last];
      lastRows[node[row]] = row;
    }
  }
}

const { colours, flights } = await unpack("data").json();
addColumns(flights, await unpack("nodes").arrayBuffer());

const durationS = Math.max(...flights.map((flight) => flight.slots * flight.slotS));
const view = { zoom: 1, x: 0, y: 0 };
const panels = flights.map(makePanel);
let timeS = 0;
let playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
let lastFrameMs = null;
let frameIsDue = false;
let pointer = null;

/** A round number at or beyond all values of a plot, above 0 for a sign of 1 and else below. */
function plotEnd(title, sign) {
  const values = flights.flatMap((flight) => Object.values(flight.series[title] ?? {}).flat());
  const farthest = values.reduce((a, b) => Math.max(a, sign * b), 0);
  const step = 10 ** Math.floor(Math.log10(farthest)) / 2;
  return farthest && sign * Math.ceil(farthest / step) * step;
}

function makePanel(flight) {
  const section = fromTemplate("panel", document.querySelector("main"));
  const write = (selector, text) => { section.querySelector(selector).textContent = text; };
  write("h1", `${flight.name}, seed ${flight.seed}`);
  write(".metrics", flight.metrics.map(([title, value]) => `${title} ${formatNumber(value)}`).join(" · "));
  if (flight.quantity) {
    write(".low", `${flight.quantity[0]} 0`);
    write(".high", `${flight.fullScale} ${flight.quantity[1]}`);
    section.querySelector(".ramp").style.background = `linear-gradient(90deg, ${shades(colours.urgency)})`;
  }

  const map = new FlightMap(section.querySelector(".map canvas"), flight, colours, view);
  listenToMap(map);
  const plots = Object.entries(flight.series).map(([title, lines]) => {
    const figure = fromTemplate("plot", section.querySelector(".plots"));
    const plot = new Plot(figure, title, lines, [plotEnd(title, -1), plotEnd(title, 1)], flight.slots, colours);
    plot.canvas.onpointerdown = plot.canvas.onpointermove = (event) => {
      if (event.buttons) seek(plot.slotAt(event.offsetX) * flight.slotS);
    };
    return plot;
  });
  return { flight, parts: [map, ...plots] };
}

function listenToMap(map) {
  const { canvas } = map;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointer = { map, event };
  };
  canvas.onpointermove = (event) => {
    if (event.buttons && pointer) {
      view.x += event.clientX - pointer.event.clientX;
      view.y += event.clientY - pointer.event.clientY;
    }
    pointer = { map, event };
    redraw();
  };
  canvas.onpointerleave = () => {
    pointer = null;
    redraw();
  };
  canvas.onwheel = (event) => { // the point under the cursor stays where it is
    event.preventDefault();
    const zoom = Math.min(Math.max(view.zoom * Math.exp(-event.deltaY / 500), 0.2), 200);
    const x = event.offsetX - canvas.clientWidth / 2;
    const y = event.offsetY - canvas.clientHeight / 2;
    Object.assign(view, { zoom, x: x + ((view.x - x) * zoom) / view.zoom, y: y + ((view.y - y) * zoom) / view.zoom });
    redraw();
  };
}

function seek(toS) {
  timeS = Math.min(Math.max(toS, 0), durationS);
  playing = false;
  redraw();
}

function togglePlay() {
  playing = !playing;
  if (playing && timeS >= durationS) timeS = 0;
  redraw();
}

function redraw() {
  if (!frameIsDue) requestAnimationFrame(drawFrame);
  frameIsDue = true;
}

function drawFrame(nowMs) {
  frameIsDue = false;
  if (playing && lastFrameMs !== null) {
    timeS = Math.min(timeS + (Math.min(nowMs - lastFrameMs, 250) / 1000) * byId("speed").value, durationS);
    playing = timeS < durationS;
  }
  lastFrameMs = playing ? nowMs : null;
  for (const { flight, parts } of panels) parts.forEach((part) => part.draw(timeS / flight.slotS + 1e-9));
  byId("time").value = timeS;
  byId("clock").textContent = `${Math.floor(timeS)} / ${durationS} s`;
  byId("play").textContent = playing ? "Pause" : "Play";
  showTip();
  if (playing) redraw();
}

function showTip() {
  const tip = byId("tip");
  const lines = pointer?.map.describe(pointer.event.offsetX, pointer.event.offsetY);
  tip.hidden = !lines;
  if (!lines) return;
  tip.textContent = lines.join("\n");
  tip.style.left = `${Math.min(pointer.event.clientX + 14, innerWidth - tip.offsetWidth - 4)}px`;
  tip.style.top = `${pointer.event.clientY + 14}px`;
}

document.title = flights.map((flight) => flight.name).join(" and ");
byId("time").max = durationS;
byId("time").oninput = (event) => seek(Number(event.target.value));
byId("play").onclick = togglePlay;
byId("fit").onclick = () => {
  Object.assign(view, { zoom: 1, x: 0, y: 0 });
  redraw();
};
window.onresize = redraw;
window.onkeydown = (event) => {
  if (event.target !== document.body) return;
  const slots = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (slots) seek(timeS + slots * flights[0].slotS);
  if (event.key === " ") togglePlay();
  if (slots || event.key === " ") event.preventDefault();
};
redraw();
