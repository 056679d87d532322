// The floor plan: where it looks, and what the pointer and the keys do to it.

import { byId, darkness } from "./dom.js";
import { paint } from "./paint.js";
import { bounds, change, order, state, watch } from "./state.js";

const DRAG_PX = 5, REACH_PX = 8, STEP_PX = 20, ZOOM = 1.3, SCALES = [2, 600];

const canvas = byId("plan"), pointers = new Map();
const view = { x: 0, y: 0, scale: 50, width: 0, height: 0, corners: null, cursor: null }; // scale is pixels a metre
let fitted = true, gesture = null, due = false;

const toFloor = ([across, down]) => [view.x + (across - view.width / 2) / view.scale, view.y - (down - view.height / 2) / view.scale];
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

function redraw() {
  if (due) return;
  due = true;
  requestAnimationFrame(() => {
    due = false;
    if (canvas.hidden) return;
    Object.assign(view, { width: canvas.clientWidth, height: canvas.clientHeight });
    if (fitted && !view.corners) fit();
    paint(canvas, view);
  });
}

function fit() {
  const [left, bottom, right, top] = bounds(), margin = Math.min(70, view.width / 16), toolbar = 44;
  const scale = Math.min((view.width - 2 * margin) / (right - left), (view.height - margin - toolbar) / (top - bottom));
  view.scale = clamp(scale, SCALES[0], 110);
  const spare = (view.width - (right - left) * view.scale) / 2, camera = Math.min(300, view.width * 0.3);
  const aside = clamp(camera - spare, 0, Math.max(0, spare - margin / 2)); // out from under the camera's picture
  Object.assign(view, { x: (left + right) / 2 - aside / view.scale, y: (bottom + top) / 2 + toolbar / 3 / view.scale });
}

function zoom(factor, about = [view.width / 2, view.height / 2]) {
  const [x, y] = toFloor(about);
  view.scale = clamp(view.scale * factor, ...SCALES);
  const [nowX, nowY] = toFloor(about);
  pan((nowX - x) * view.scale, (y - nowY) * view.scale);
}

function pan(across, down) {
  Object.assign(view, { x: view.x - across / view.scale, y: view.y + down / view.scale });
  fitted = false;
  redraw();
}

/** A corner, the smallest object there, or else the floor. */
function choose(point) {
  if (view.corners) return setCorners([...view.corners, point]);
  const covers = ({ at, size, yaw }) => {
    const x = point[0] - at[0], y = point[1] - at[1], cos = Math.cos(yaw), sin = Math.sin(yaw);
    return [x * cos + y * sin, y * cos - x * sin].every((each, axis) => Math.abs(each) <= Math.max(size[axis] / 2, REACH_PX / view.scale));
  };
  const [thing] = state.objects.filter(covers).sort((one, other) => one.size[0] * one.size[1] - other.size[0] * other.size[1]);
  change(thing ? { selected: thing.id, spot: null } : { spot: point });
}

function setCorners(corners) {
  view.corners = corners;
  canvas.classList.toggle("drawing", Boolean(corners));
  byId("drawing").hidden = !corners;
  byId("draw").ariaPressed = Boolean(corners);
  byId("draw-done").disabled = !(corners?.length >= 3);
  redraw();
}

const pixelOf = (event) => [event.offsetX, event.offsetY];
const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, pixelOf(event));
  gesture = { from: pixelOf(event), moved: pointers.size > 1, pinched: pointers.size > 1 };
  view.cursor = null;
};
canvas.onpointermove = (event) => {
  const before = pointers.get(event.pointerId), now = pixelOf(event);
  if (!before || !(gesture.moved ||= apart(now, gesture.from) > DRAG_PX)) return;
  pointers.set(event.pointerId, now);
  const other = [...pointers.values()].find((each) => each !== now);
  if (other) {
    zoom(apart(now, other) / apart(before, other) || 1, other);
  } else if (view.corners && !gesture.pinched) {
    const [left, top] = toFloor(gesture.from), [right, bottom] = toFloor(now);
    setCorners([[left, top], [right, top], [right, bottom], [left, bottom]]);
  } else {
    pan(now[0] - before[0], now[1] - before[1]);
  }
};
canvas.onpointerup = (event) => pointers.delete(event.pointerId) && !gesture.moved && choose(toFloor(pixelOf(event)));
canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
canvas.addEventListener("wheel", (event) => (event.preventDefault(), zoom(ZOOM ** clamp(-event.deltaY / 100, -1, 1), pixelOf(event))), { passive: false });

canvas.onkeydown = (event) => {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const cursor = view.cursor ?? [view.width / 2, view.height / 2];
  if (step) {
    const wanted = cursor.map((each, axis) => each + STEP_PX * step[axis]);
    view.cursor = wanted.map((each, axis) => clamp(each, STEP_PX, [view.width, view.height][axis] - STEP_PX));
    if (apart(wanted, view.cursor)) pan(view.cursor[0] - wanted[0], view.cursor[1] - wanted[1]);
  } else if (event.key === "Enter" || event.key === " ") {
    choose(toFloor((view.cursor = cursor)));
  } else if ("+=-".includes(event.key) && !event.ctrlKey && !event.metaKey) {
    zoom(event.key === "-" ? 1 / ZOOM : ZOOM);
  } else {
    return;
  }
  event.preventDefault();
  redraw();
};

byId("zoom-in").onclick = () => zoom(ZOOM);
byId("zoom-out").onclick = () => zoom(1 / ZOOM);
byId("zoom-fit").onclick = () => ((fitted = true), redraw());
byId("draw").onclick = () => {
  byId("show-plan").click();
  change({ spot: null });
  setCorners(view.corners ? null : []);
  canvas.focus();
};
byId("draw-cancel").onclick = () => setCorners(null);
byId("draw-done").onclick = async () => (await order("draw_zone", { corners: view.corners })) && setCorners(null);

let robotWas;
watch(["objects", "rooms", "plan", "zones", "trail", "marked", "selected", "spot"], redraw);
watch(["status"], () => robotWas !== (robotWas = `${state.status?.pose} ${state.status?.goal}`) && redraw());
darkness.addEventListener("change", redraw);
new ResizeObserver(redraw).observe(canvas);
