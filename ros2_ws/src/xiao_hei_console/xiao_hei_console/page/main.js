// The header, the tabs and the camera. Each of the other parts sets itself up.

import "./chat.js";
import { byId, capital, make, notify } from "./dom.js";
import "./places.js";
import "./plan.js";
import "./solid.js";
import { keepCurrent, order, post, state, titleOf, watch } from "./state.js";
import "./things.js";
import "./voice.js";

const STOP_TRIES = 3, STOP_DEADLINE_MS = 1500;

async function stop() {
  for (let tries = 0; tries < STOP_TRIES; tries++) if (await post("/api/stop", null, STOP_DEADLINE_MS)) return;
  notify("The stop did not reach the robot. Use its own stop button.");
}

// A press counts as it begins, and again as a click, which is all that a keyboard or a screen reader sends.
byId("stop").onpointerdown = byId("stop").onclick = stop;
addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && state.status?.has_robot !== false && stop());
byId("resume").onclick = () => post("/api/resume");
byId("cancel").onclick = () => order("cancel");

watch(["status"], () => {
  const status = state.status, line = byId("status");
  const halted = !status ? "No connection. Trying again" : status.held ? "Stopped until you resume" : status.halted;
  const words = capital(halted ?? status.doing);
  line.className = halted ? "halted" : status.ready && status.has_robot ? "well" : "";
  if (line.lastChild.textContent !== words) line.lastChild.textContent = line.title = words;
  byId("resume").hidden = !status?.held;
  byId("cancel").hidden = !status?.busy;
  byId("stop").disabled = status?.has_robot === false;
});

const tabs = [...document.querySelectorAll("[role=tab]")];
function openTab(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}
tabs.forEach((tab, index) => {
  tab.onclick = () => openTab(tab);
  tab.onkeydown = ({ key }) => {
    const next = tabs.at((index + { ArrowRight: 1, ArrowLeft: -1 }[key]) % tabs.length);
    if (key === "ArrowRight" || key === "ArrowLeft") openTab(next), next.focus();
  };
});
watch(["selected"], () => state.selected !== null && openTab(byId("tab-things")));

const camera = byId("camera"), [picture, outlines] = camera.children;
let shownStamp, loading = false;
camera.onclick = () => (camera.ariaPressed = camera.ariaPressed !== "true");
watch(["status"], async () => {
  const shot = state.status?.camera;
  if (!shot) camera.hidden = true;
  if (!shot || loading || document.hidden) return;
  if (shot.stamp !== shownStamp) {
    loading = true;
    picture.src = `/api/camera.jpg?at=${(shownStamp = shot.stamp)}`;
    await picture.decode().catch(() => {});
    loading = false;
  }
  camera.hidden = !picture.naturalWidth;
  outlines.replaceChildren(...shot.boxes.filter(([id]) => state.things.has(id)).map(outline));
});

function outline([id, left, top, right, bottom]) {
  const element = make("b", { className: state.marked.includes(id) ? "marked" : "" }, titleOf(state.things.get(id)));
  element.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
  return element;
}

keepCurrent();
