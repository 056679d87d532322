// The home in 3D, drawn by plotly.js, which is loaded when it is first asked for.

import { byId, capital, color, darkness, make } from "./dom.js";
import { bounds, change, footprint, state, titleOf, watch } from "./state.js";

const WALL_M = 1.0, TALLEST_M = 2.6, ROBOT_M = 0.35, REDRAW_MS = 1000;
const LIGHT = { flatshading: true, lighting: { ambient: 0.72, diffuse: 0.45, specular: 0, fresnel: 0, facenormalsepsilon: 0 }, lightposition: { x: 3000, y: -2000, z: 9000 } };

const stage = byId("solid");
let library, stale = true, touched = false, listening = false, solids = [];

async function show(solid) {
  byId("show-plan").ariaPressed = !solid;
  byId("show-solid").ariaPressed = byId("plan").hidden = byId("zoom").hidden = solid;
  stage.hidden = !solid;
  if (!solid) return;
  byId("draw-cancel").click();
  library ??= load();
  await library;
  redraw(true);
}

function load() {
  const note = make("p", { className: "faint" }, "Loading…");
  stage.replaceChildren(note);
  return new Promise((resolve) => {
    const onload = () => (note.remove(), resolve());
    const onerror = () => ((note.textContent = "The 3D view did not load. Choose it again."), (library = null));
    document.head.append(make("script", { src: "/plotly.js", onload, onerror }));
  });
}

/** The library reads a few tags in its texts. */
const plain = (text) => capital(text).replace(/[&<>]/g, (each) => `&#${each.charCodeAt(0)};`);
const oblong = ([left, bottom, right, top]) => [[left, bottom], [right, bottom], [right, top], [left, top]];

/** Each is a convex outline, the heights of its bottom and its top, and a colour. */
function prisms(all, style = {}) {
  const mesh = { type: "mesh3d", x: [], y: [], z: [], i: [], j: [], k: [], facecolor: [], hoverinfo: "skip", ...LIGHT, ...style };
  for (const [outline, bottom, top, fill] of all) {
    const first = mesh.x.length, count = outline.length;
    const face = (i, j, k) => (mesh.i.push(first + i), mesh.j.push(first + j), mesh.k.push(first + k), mesh.facecolor.push(fill));
    for (const z of [top, bottom]) for (const [x, y] of outline) mesh.x.push(x), mesh.y.push(y), mesh.z.push(z);
    for (let at = 0; at < count; at++) {
      const next = (at + 1) % count;
      if (at && next) face(0, at, next);
      if (top > bottom) face(at, count + at, count + next), face(at, count + next, next);
    }
  }
  return mesh;
}

function lines(paths, stroke, width) {
  const points = paths.flatMap((path) => [...path, [null, null, null]]), axis = (index) => points.map((each) => each[index]);
  return { type: "scatter3d", mode: "lines", x: axis(0), y: axis(1), z: axis(2), line: { color: stroke, width }, hoverinfo: "skip" };
}

const ring = (outline, z) => [...outline, outline[0]].map(([x, y]) => [x, y, z]);
const heights = ({ at, size }) => [at[2] - size[2] / 2, at[2] + size[2] / 2];
const circle = ([x, y], radius) => Array.from({ length: 20 }, (_, n) => [x + radius * Math.cos(n * Math.PI / 10), y + radius * Math.sin(n * Math.PI / 10)]);

function edges(thing) {
  const outline = footprint(thing), [bottom, top] = heights(thing);
  return [ring(outline, bottom), ring(outline, top), ...outline.map(([x, y]) => [[x, y, bottom], [x, y, top]])];
}

function traces() {
  const { floor, walls } = state.plan, { pose, goal, radius } = state.status ?? {};
  const [ground, wall, grey, accent, mark, danger] = ["ground", "plaster", "plain", "accent", "mark", "danger"].map(color);
  const fill = (thing) => (thing.id === state.selected ? accent : state.marked.includes(thing.id) ? mark : thing.rgb ? `rgb(${thing.rgb})` : grey);
  const fences = state.zones.flatMap(({ corners }) => corners.map((each, index) => [[each, corners.at(index - 1)], 0, 0.3, danger]));
  solids = state.objects;
  return [
    prisms(solids.map((each) => [footprint(each), ...heights(each), fill(each)]), {
      hoverinfo: "text", text: solids.flatMap((each) => Array(8).fill(plain(titleOf(each)))),
    }),
    prisms([...floor.map((each) => [oblong(each), 0, 0, ground]), ...walls.map((each) => [oblong(each), 0, WALL_M, wall])]),
    prisms([...fences, ...(pose ? [[circle(pose, radius), 0, ROBOT_M, accent]] : [])]),
    lines([...solids.flatMap(edges), ...(floor.length ? [] : state.rooms.rooms.map((each) => ring(each.outline, 0)))], color("edge"), 1),
    lines(pose ? [[...state.trail, pose].map(([x, y]) => [x, y, 0.03]), ...(goal ? [ring(circle(goal, 0.15), 0.03)] : [])] : [], accent, 4),
  ];
}

function layout() {
  const [left, bottom, right, top] = bounds(), span = Math.max(right - left, top - bottom);
  const axis = (least, most) => ({ visible: false, showspikes: false, range: [least, most] });
  const label = (text, [x, y, z], bgcolor, ink) => ({ x, y, z, text: `<b>${plain(text)}</b>`, showarrow: false, bgcolor, borderpad: 3, yshift: 12, font: { color: ink, size: 12 } });
  const chosen = [...new Set([state.selected, ...state.marked])].map((id) => state.things.get(id)).filter(Boolean).slice(0, 12);
  const far = 1.2 * Math.max(1, stage.clientHeight / stage.clientWidth);
  return {
    margin: { l: 0, r: 0, t: 0, b: 0 }, paper_bgcolor: color("page"), showlegend: false, uirevision: "kept", font: { family: "system-ui, sans-serif" },
    width: stage.clientWidth, height: stage.clientHeight,
    scene: {
      xaxis: axis(left, right), yaxis: axis(bottom, top), zaxis: axis(-0.1, TALLEST_M),
      aspectratio: { x: (2 * (right - left)) / span, y: (2 * (top - bottom)) / span, z: (2 * (TALLEST_M + 0.1)) / span },
      camera: { eye: { x: 0.4 * far, y: -1.3 * far, z: 1.9 * far }, center: { x: 0, y: 0, z: -0.3 } }, dragmode: "turntable",
      annotations: [
        ...state.rooms.rooms.map((each) => label(each.name, [...each.middle, WALL_M], color("panel"), color("ink"))),
        ...chosen.map((each) => label(titleOf(each), [...each.at.slice(0, 2), heights(each)[1]], color(each.id === state.selected ? "accent" : "mark"), color("panel"))),
      ],
    },
  };
}

/** Not under a finger, since that would end the drag. */
async function redraw(forced = false) {
  if (stage.hidden || document.hidden || !window.Plotly || touched || !(stale || forced)) return;
  stale = false;
  await Plotly.react(stage, traces(), layout(), { displayModeBar: false });
  if (listening) return;
  listening = true;
  stage.on("plotly_click", ({ points: [{ curveNumber, pointNumber }] }) => {
    const id = curveNumber === 0 && solids[Math.floor(pointNumber / 8)]?.id;
    if (Number.isInteger(id) && id !== state.selected) change({ selected: id });
  });
}

let robotWas;
const outdate = () => (stale = true);
byId("show-plan").onclick = () => show(false);
byId("show-solid").onclick = () => show(true);
stage.onpointerdown = () => (touched = true);
for (const event of ["pointerup", "pointercancel"]) addEventListener(event, () => (touched = false));
watch(["objects", "rooms", "plan", "zones", "trail", "marked", "selected"], outdate);
watch(["status"], () => robotWas !== (robotWas = `${state.status?.pose} ${state.status?.goal}`) && outdate());
darkness.addEventListener("change", outdate);
new ResizeObserver(outdate).observe(stage);
setInterval(redraw, REDRAW_MS);
