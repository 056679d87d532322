// The server's state, kept current, and what this page has chosen in it.

import { notify } from "./dom.js";

const POLL_MS = 300, RETRY_MS = 1000, DEADLINE_MS = 5000;

export const state = {
  status: null, // until the server has been heard, and while it is silent
  objects: [],
  rooms: { rooms: [], places: [] },
  plan: { floor: [], low: [], walls: [] },
  zones: [],
  trail: [],
  chat: [],
  things: new Map(), // the objects by id
  marked: [], // the ids in the latest answer
  selected: null, // an object's id
  spot: null, // a point on the floor
};
const listeners = [];
let tags = {}, wake = () => {};

export const watch = (names, listener) => listeners.push([names, listener]);

export function change(parts) {
  Object.assign(state, parts);
  if (parts.objects) state.things = new Map(parts.objects.map((each) => [each.id, each]));
  for (const [names, listener] of listeners) if (names.some((name) => name in parts)) listener();
}

export async function get(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(DEADLINE_MS) });
  if (response.status === 401) location.reload();
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

/** Gives the reply, or null once it has said why there is none. */
export async function post(path, body, deadline = DEADLINE_MS) {
  try {
    const response = await fetch(path, { method: "POST", body, signal: AbortSignal.timeout(deadline) });
    if (response.ok) return response;
    notify((await response.json()).detail);
  } catch {
    notify("That did not reach the robot.");
  } finally {
    wake();
  }
  return null;
}

export const order = (what, fields = {}) => post("/api/command", JSON.stringify({ do: what, ...fields }));

export async function keepCurrent() {
  document.addEventListener("visibilitychange", () => wake());
  for (;;) {
    const ask = () => get(`/api/state?${new URLSearchParams(tags)}`);
    const parts = await ask().catch(ask).then(Object.entries, () => null); // a busy page can outlast one deadline
    for (const [name, [tag]] of parts ?? []) tags[name] = tag;
    if (!parts) tags = {};
    try {
      change(parts ? Object.fromEntries(parts.map(([name, [, content]]) => [name, content])) : { status: null });
    } catch (error) {
      reportError(error); // one view's fault must not freeze the others
    }
    await new Promise((resolve) => setTimeout((wake = resolve), parts && !document.hidden ? POLL_MS : RETRY_MS));
  }
}

export const titleOf = (thing) => thing.name ?? thing.label;

export function footprint({ at: [x, y], size: [length, width], yaw }) {
  const cos = Math.cos(yaw) / 2, sin = Math.sin(yaw) / 2;
  return [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([a, b]) => [
    x + a * length * cos - b * width * sin,
    y + a * length * sin + b * width * cos,
  ]);
}

export const roomHue = (index) => [40, 190, 130, 290, 10, 225, 85, 330][index % 8];

/** The least and the greatest x and y of all that there is to show. */
export function bounds() {
  const points = [
    ...state.plan.floor.flatMap(([left, bottom, right, top]) => [[left, bottom], [right, top]]),
    ...state.rooms.rooms.flatMap((each) => each.outline),
    ...state.objects.flatMap(footprint),
    ...(state.status?.pose ? [state.status.pose] : []),
  ];
  const [x, y] = points[0] ?? [0, 0];
  return points.reduce(
    ([left, bottom, right, top], [x, y]) => [Math.min(left, x), Math.min(bottom, y), Math.max(right, x), Math.max(top, y)],
    [x - 0.5, y - 0.5, x + 0.5, y + 0.5],
  );
}
