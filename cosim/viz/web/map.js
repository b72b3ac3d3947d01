// The map of one flight. Positions come in decimetres from the area's corner.

const SHADES = 16;
const TRAIL_SLOTS = 60;

/** A cleared context in CSS pixels, sharp on any screen. */
function freshContext(canvas) {
  const ratio = window.devicePixelRatio;
  const width = Math.round(canvas.clientWidth * ratio);
  const height = Math.round(canvas.clientHeight * ratio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.resetTransform();
  context.clearRect(0, 0, width, height);
  context.scale(ratio, ratio);
  return context;
}

function shades(stops) {
  return Array.from({ length: SHADES }, (_, shade) => {
    const position = (shade / (SHADES - 1)) * (stops.length - 1);
    const below = Math.min(Math.floor(position), stops.length - 2);
    const mix = (low, channel) => low + (position - below) * (stops[below + 1][channel] - low);
    return `rgb(${stops[below].map(mix).join(" ")})`;
  });
}

function pathThrough(lines) {
  const path = new Path2D();
  for (const line of lines) line.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
  return path;
}

class FlightMap {
  /** `view` is shared, so that maps side by side pan and zoom together. */
  constructor(canvas, flight, colours, view) {
    Object.assign(this, { canvas, flight, colours, view, shades: shades(colours.urgency) });
    this.roads = pathThrough(flight.roads);
    this.buildings = flight.buildings.map(({ rings, heightM }) => ({ path: pathThrough(rings), heightM }));
    this.zones = flight.zones.map((ring) => pathThrough([ring]));
    this.roadLayer = document.createElement("canvas");
  }

  /** Pixels per metre, and the pixel of the area's corner. */
  projection() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [across, up] = this.flight.size;
    const scale = 0.94 * Math.min(width / across, height / up) * this.view.zoom;
    const left = width / 2 + this.view.x - (scale * across) / 2;
    return { scale, left, bottom: height / 2 + this.view.y + (scale * up) / 2 };
  }

  /** Between two slots a marker glides, unless another vehicle takes its tracking slot. */
  markers(time) {
    const { nodes, uavs, uavCount, slots } = this.flight;
    const { scale, left, bottom } = this.projection();
    const slot = Math.min(Math.floor(time), slots);
    const share = slot < slots ? time - slot : 0;
    const between = ({ x, y }, row, next) => ({
      row,
      x: left + ((x[row] + share * (x[next] - x[row])) * scale) / 10,
      y: bottom - ((y[row] + share * (y[next] - y[row])) * scale) / 10,
    });
    const shown = [];
    const end = nodes.starts[slot + 1];
    const nextEnd = nodes.starts[slot + 2] ?? end;
    for (let row = nodes.starts[slot], next = end; row < end; row++) {
      while (next < nextEnd && nodes.node[next] < nodes.node[row]) next++;
      const stays = next < nextEnd && nodes.id[next] === nodes.id[row];
      shown.push(between(nodes, row, stays ? next : row));
    }
    const flying = Array.from({ length: uavCount }, (_, uav) => {
      const row = slot * uavCount + uav;
      return between(uavs, row, share ? row + uavCount : row);
    });
    return { nodes: shown, uavs: flying };
  }

  draw(time) {
    const context = freshContext(this.canvas);
    this.shown = this.markers(time);
    this.drawRoads(context);
    this.shown.uavs.forEach((uav) => this.drawTrailAndReach(context, uav));
    this.drawLinksAndNodes(context);
    this.shown.uavs.forEach((uav) => this.drawUav(context, uav));
    this.drawScale(context);
  }

  drawRoads(context) {
    const { scale, left, bottom } = this.projection();
    const { width, height } = this.canvas;
    const drawnFor = [scale, left, bottom, width, height].join();
    if (drawnFor !== this.drawnFor) { // a city's roads take too long to stroke in every frame
      this.drawnFor = drawnFor;
      const layer = Object.assign(this.roadLayer, { width, height }).getContext("2d");
      layer.scale(window.devicePixelRatio, window.devicePixelRatio);
      layer.transform(scale, 0, 0, -scale, left, bottom);
      layer.fillStyle = this.colours.zone;
      for (const path of this.zones) layer.fill(path, "evenodd");
      layer.fillStyle = this.colours.building;
      for (const { path } of this.buildings) layer.fill(path, "evenodd");
      Object.assign(layer, { strokeStyle: this.colours.road, lineJoin: "round", lineCap: "round" });
      layer.lineWidth = Math.max(4, 2 / scale);
      layer.stroke(this.roads);
      layer.lineWidth = 1 / scale;
      layer.setLineDash([4 / scale, 4 / scale]);
      layer.strokeRect(0, 0, ...this.flight.size);
      layer.setLineDash([]);
      Object.assign(layer, { strokeStyle: this.colours.charger, lineWidth: 2 / scale });
      for (const [x, y] of this.flight.chargers) {
        layer.beginPath();
        layer.arc(x, y, 10 / scale, 0, 2 * Math.PI);
        layer.stroke();
      }
    }
    if (width && height) context.drawImage(this.roadLayer, 0, 0, this.canvas.clientWidth, this.canvas.clientHeight);
  }

  drawTrailAndReach(context, uav) {
    const { uavs, uavCount, circlesM } = this.flight;
    const { scale, left, bottom } = this.projection();
    Object.assign(context, { strokeStyle: this.colours.uav, lineJoin: "round", lineWidth: 1.5 });
    for (const [first, alpha] of [[0, 0.15], [uav.row - TRAIL_SLOTS * uavCount, 0.6]]) {
      context.globalAlpha = alpha;
      context.beginPath();
      context.moveTo(uav.x, uav.y);
      for (let row = uav.row; row >= Math.max(first, 0); row -= uavCount) {
        context.lineTo(left + (uavs.x[row] * scale) / 10, bottom - (uavs.y[row] * scale) / 10);
      }
      context.stroke();
    }
    context.fillStyle = this.colours.link;
    context.globalAlpha = ["landed", "charging"].includes(uavs.mode[uav.row]) ? 0 : 0.12;
    for (const radiusM of circlesM.filter(Boolean)) {
      context.beginPath();
      context.arc(uav.x, uav.y, radiusM * scale, 0, 2 * Math.PI);
      context.fill();
    }
    context.globalAlpha = 1;
  }

  drawLinksAndNodes(context) {
    const { nodes, fullScale, deviceCount } = this.flight;
    const radius = this.shown.nodes.length > 300 ? 2.5 : 4.5;
    const links = new Path2D();
    const byShade = this.shades.map(() => new Path2D()); // one fill for each colour, not each node
    for (const { row, x, y } of this.shown.nodes) {
      const uav = this.shown.uavs[nodes.linked[row]];
      if (uav) {
        links.moveTo(uav.x, uav.y);
        links.lineTo(x, y);
      }
      const path = byShade[Math.round(Math.min(nodes.value[row] / fullScale, 1) * (SHADES - 1))];
      if (nodes.node[row] < deviceCount) {
        path.rect(x - radius, y - radius, 2 * radius, 2 * radius);
      } else {
        path.moveTo(x + radius, y);
        path.arc(x, y, radius, 0, 2 * Math.PI);
      }
    }
    Object.assign(context, { strokeStyle: this.colours.link, lineWidth: 1 });
    context.stroke(links);
    byShade.forEach((path, shade) => {
      context.fillStyle = this.shades[shade];
      context.fill(path);
    });
  }

  drawUav(context, { x, y }) {
    Object.assign(context, { strokeStyle: this.colours.uav, lineWidth: 1.8 });
    context.beginPath();
    for (const [east, north] of [[-5, -5], [-5, 5], [5, -5], [5, 5]]) {
      context.moveTo(x, y);
      context.lineTo(x + east, y + north);
      context.moveTo(x + east + 3, y + north);
      context.arc(x + east, y + north, 3, 0, 2 * Math.PI);
    }
    context.stroke();
  }

  drawScale(context) {
    const { scale } = this.projection();
    const metres = 10 ** Math.floor(Math.log10(150 / scale));
    const y = this.canvas.clientHeight - 12;
    Object.assign(context, { fillStyle: this.colours.uav, font: "12px system-ui, sans-serif" });
    context.fillRect(10, y, metres * scale, 2);
    context.fillText(`${metres} m`, 10, y - 4);
  }

  /** The lines that describe the marker under a pixel, or nothing. */
  describe(x, y) {
    const { nodes, uavs, ids, origin, quantity } = this.flight;
    const distance = (marker) => Math.hypot(marker.x - x, marker.y - y);
    const nearest = [...this.shown.uavs, ...this.shown.nodes].reduce((best, marker) =>
      distance(marker) < distance(best) ? marker : best);
    if (distance(nearest) > 12) return this.describeBuilding(x, y);
    const { row } = nearest;
    const at = (table) => `at ${Math.round(origin[0] + table.x[row] / 10)}, ${Math.round(origin[1] + table.y[row] / 10)} m`;
    const uav = this.shown.uavs.indexOf(nearest);
    const name = this.shown.uavs.length > 1 ? `UAV ${uav}` : "UAV";
    if (uav >= 0) return [`${name}, ${uavs.mode[row]}`, at(uavs), `${uavs.altitude_m[row]} m high`];
    const state = quantity ? `${quantity[0]} ${Number(nodes.value[row].toFixed(3))} ${quantity[1]}` : "";
    return [ids[nodes.id[row]], at(nodes), nodes.linked[row] < 0 ? state : `${state}, linked`];
  }

  describeBuilding(x, y) {
    const { scale, left, bottom } = this.projection();
    const context = this.canvas.getContext("2d");
    context.resetTransform();
    const isUnder = (path) => context.isPointInPath(path, (x - left) / scale, (bottom - y) / scale, "evenodd");
    if (this.zones.some(isUnder)) return ["no-fly zone"];
    const building = this.buildings.find(({ path }) => isUnder(path));
    return building && [`building, ${formatNumber(building.heightM)} m high`];
  }
}
