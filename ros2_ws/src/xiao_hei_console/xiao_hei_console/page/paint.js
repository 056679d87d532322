// Draws the floor plan. A view gives its middle in metres, its scale in pixels a metre, and its size in pixels.

import { capital, color } from "./dom.js";
import { footprint, roomHue, state, titleOf } from "./state.js";

const NAMED_PX = 26, MOST_NAMED = 80; // an object that is so long on the screen gets its name, if there is room

export function paint(canvas, view) {
  const { width, height, scale } = view, ratio = devicePixelRatio, pen = canvas.getContext("2d");
  Object.assign(canvas, { width: width * ratio, height: height * ratio });
  pen.scale(ratio, ratio);
  Object.assign(pen, { lineJoin: "round", lineCap: "round", textAlign: "center", textBaseline: "middle" });
  const at = ([x, y]) => [width / 2 + (x - view.x) * scale, height / 2 - (y - view.y) * scale];
  const tools = { pen, at, ...brushes(pen, at) };
  paintHome(tools);
  paintThings(tools);
  paintRobot(tools, scale);
  paintNames(tools, scale);
  paintChoices(tools, view);
  paintScale(pen, view);
  const marked = state.marked.filter((id) => state.things.has(id)).map((id) => titleOf(state.things.get(id)));
  canvas.ariaDescription = marked.length ? `Marked: ${marked.join(", ")}` : "";
}

function brushes(pen, at) {
  function finish({ fill, stroke, width = 1, alpha = 1, dash = [] }) {
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width, globalAlpha: alpha });
    pen.setLineDash(dash);
    if (fill) pen.fill();
    if (stroke) pen.stroke();
    pen.globalAlpha = 1;
    pen.setLineDash([]);
  }
  return {
    line(points, style) {
      pen.beginPath();
      for (const point of points) pen.lineTo(...at(point));
      finish(style);
    },
    shape(points, style) {
      pen.beginPath();
      for (const point of points) pen.lineTo(...at(point));
      pen.closePath();
      finish(style);
    },
    disc(point, radius, style) {
      pen.beginPath();
      pen.arc(...at(point), radius, 0, 2 * Math.PI);
      finish(style);
    },
    cells(rectangles, fill) {
      pen.beginPath();
      for (const [left, bottom, right, top] of rectangles) {
        const [x, y] = at([left, top]).map(Math.round), [toX, toY] = at([right, bottom]).map(Math.round);
        pen.rect(x, y, toX - x, toY - y);
      }
      finish({ fill });
    },
  };
}

function paintHome({ pen, cells, shape }) {
  cells(state.plan.floor, color("floor"));
  pen.save();
  if (state.plan.floor.length) pen.clip();
  state.rooms.rooms.forEach(({ outline }, index) => {
    if (!state.plan.floor.length) shape(outline, { fill: color("floor"), stroke: color("wall"), width: 3 });
    shape(outline, { fill: `hsl(${roomHue(index)} 65% 55%)`, alpha: 0.13 });
  });
  pen.restore();
  cells(state.plan.low, color("low"));
  cells(state.plan.walls, color("wall"));
}

function paintThings({ shape }) {
  const edge = color("edge"), plain = color("plain"), mark = color("mark"), danger = color("danger");
  for (const thing of state.objects.toSorted((one, other) => one.at[2] + one.size[2] / 2 - other.at[2] - other.size[2] / 2)) {
    const style = thing.doubtful ? { alpha: 0.45, dash: [3, 3] } : { alpha: 0.8 };
    shape(footprint(thing), { fill: thing.rgb ? `rgb(${thing.rgb})` : plain, stroke: edge, ...style });
  }
  for (const { corners } of state.zones) {
    shape(corners, { fill: danger, alpha: 0.2 });
    shape(corners, { stroke: danger, width: 2, dash: [7, 5] });
  }
  for (const thing of chosen()) {
    const stroke = thing.id === state.selected ? color("accent") : mark;
    shape(footprint(thing), { stroke, width: 14, alpha: 0.25 });
    shape(footprint(thing), { stroke, width: 3 });
  }
}

const isAloft = ({ at, size }) => at[2] - size[2] / 2 > 0.3; // on a wall or on furniture, whose name comes first
const chosen = () => [...new Set([state.selected, ...state.marked])].map((id) => state.things.get(id)).filter(Boolean);

function paintRobot({ line, disc, shape }, scale) {
  const { pose, goal, radius } = state.status ?? {}, accent = color("accent");
  if (!pose) return;
  line([...state.trail, pose], { stroke: accent, width: 2, alpha: 0.45 });
  if (goal) {
    line([pose, goal], { stroke: accent, width: 2, dash: [2, 6] });
    disc(goal, 7, { stroke: accent, width: 2.5 });
  }
  const size = Math.max(radius, 8 / scale);
  const towards = (turn, metres) => [pose[0] + metres * Math.cos(pose[2] + turn), pose[1] + metres * Math.sin(pose[2] + turn)];
  shape([pose, ...[-0.55, -0.27, 0, 0.27, 0.55].map((turn) => towards(turn, 4.5 * size))], { fill: accent, alpha: 0.18 });
  disc(pose, size * scale, { fill: accent, stroke: color("panel"), width: 2 });
  shape([towards(0, 0.65 * size), towards(2.4, 0.55 * size), towards(-2.4, 0.55 * size)], { fill: color("on-accent") });
}

/** The most important first. One that would cover another is left out, unless it can be moved a little. */
function paintNames({ pen, at, disc }, scale) {
  const ink = color("ink"), panel = color("panel"), floor = color("floor"), small = scale < 40, taken = [];
  function write(text, point, { size = 11, weight = 500, fill = ink, pill, lifts = [0] }) {
    pen.font = `${weight} ${size}px system-ui, sans-serif`;
    const [x, middle] = at(point), half = pen.measureText(text).width / 2 + (pill ? 8 : 1), up = size / 2 + (pill ? 5 : 1);
    const isFree = (y) => taken.every(([a, b, c, d]) => x + half < a || x - half > c || y + up < b || y - up > d);
    const y = lifts.map((lift) => middle - lift).find(isFree);
    if (y === undefined) return;
    taken.push([x - half, y - up, x + half, y + up]);
    Object.assign(pen, { fillStyle: pill, strokeStyle: floor, lineWidth: 3 });
    if (pill) pen.beginPath(), pen.roundRect(x - half, y - up, 2 * half, 2 * up, up), pen.fill();
    else pen.strokeText(text, x, y);
    pen.fillStyle = fill;
    pen.fillText(text, x, y + 0.5);
  }
  if (state.status?.pose) {
    const [x, y] = at(state.status.pose);
    taken.push([x - 10, y - 10, x + 10, y + 10]);
  }
  for (const thing of chosen()) {
    const top = Math.max(...footprint(thing).map(([, y]) => y)), pill = color(thing.id === state.selected ? "accent" : "mark");
    write(capital(titleOf(thing)), [thing.at[0], top], { size: 12, weight: 700, fill: panel, pill, lifts: [18, 42] });
  }
  for (const { name, middle } of state.rooms.rooms) {
    write(capital(name), middle, { size: small ? 11 : 14, weight: 700, pill: panel, lifts: [0, 26, -26, 52, -52] });
  }
  state.zones.forEach(({ corners }, index) => {
    const middle = [0, 1].map((axis) => corners.reduce((sum, each) => sum + each[axis], 0) / corners.length);
    write(`Zone ${index + 1}`, middle, { weight: 700, lifts: [0, 22, -22] });
  });
  for (const place of state.rooms.places) {
    disc(place.at, 4, { fill: ink, stroke: panel, width: 2 });
    write(place.name, place.at, { weight: 700, lifts: [13, -13] });
  }
  const length = (thing) => (thing.name ? Infinity : Math.max(thing.size[0], thing.size[1]) * scale * (isAloft(thing) ? 0.3 : 1));
  const named = state.objects.filter((each) => length(each) > NAMED_PX * (small ? 1.5 : 1) && !state.marked.includes(each.id) && each.id !== state.selected);
  for (const thing of named.sort((one, other) => length(other) - length(one)).slice(0, MOST_NAMED)) write(titleOf(thing), thing.at, {});
}

function paintChoices({ pen, shape, disc }, { corners, cursor }) {
  const danger = color("danger");
  if (corners?.length) {
    shape(corners, { fill: danger, alpha: 0.2 });
    shape(corners, { stroke: danger, width: 2 });
    for (const corner of corners) disc(corner, 4, { fill: danger });
  }
  if (state.spot) disc(state.spot, 7, { fill: color("mark"), stroke: color("panel"), width: 3 });
  if (cursor) {
    pen.fillStyle = color("ink");
    pen.fillRect(cursor[0] - 10, cursor[1] - 1, 20, 2);
    pen.fillRect(cursor[0] - 1, cursor[1] - 10, 2, 20);
  }
}

function paintScale(pen, { width, height, scale }) {
  const metres = [0.2, 0.5, 1, 2, 5, 10, 20].find((each) => each * scale >= 40), length = metres * scale;
  Object.assign(pen, { fillStyle: color("faint"), font: "11px system-ui, sans-serif" });
  pen.fillRect(width - 16 - length, height - 16, length, 2);
  pen.fillText(`${metres} m`, width - 16 - length / 2, height - 25);
}
