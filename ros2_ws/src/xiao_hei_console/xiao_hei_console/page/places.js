// Rooms, named places and keep-out zones; and what may be done with a chosen spot on the floor.

import { button, byId, field, isBeingEdited, make, notify, refill } from "./dom.js";
import { change, order, state, watch } from "./state.js";

const panel = byId("places").firstElementChild, sheet = byId("spot");
let drawn;

const row = (...children) => make("div", { className: "row" }, ...children);
const note = (text) => make("p", { className: "faint" }, text);
const go = (fields) => state.status.has_robot && button("Go", () => order("go", fields));

watch(["rooms", "zones", "status"], () => {
  if (!state.status) return;
  const { rooms, places } = state.rooms, { has_robot, remembers, detector } = state.status;
  const key = JSON.stringify([rooms.map((each) => [each.id, each.name]), places, state.zones, has_robot, remembers, detector]);
  if (key === drawn || isBeingEdited(panel)) return;
  drawn = key;
  refill(
    panel,
    make("h3", {}, "Rooms"),
    ...rooms.map(({ id, name }) =>
      row(field(`Name of the ${name}`, name, "Rename", (name) => order("name_room", { room_id: id, name })), go({ room_id: id }))),
    !rooms.length && note("None has been found yet."),
    has_robot && button("Look round the whole home", () => order("explore")),
    make("h3", {}, "Places"),
    ...places.map(({ name, at }) =>
      row(make("span", { className: "grow" }, name), button("Forget", () => order("name_place", { at, name: "" })), go({ at }))),
    note("Choose a spot on the plan to name it."),
    make("h3", {}, "Keep-out zones"),
    ...state.zones.map(({ id, drawn }, index) =>
      row(make("span", { className: "grow" }, `Zone ${index + 1}`),
        drawn ? button("Delete", () => order("delete_zone", { zone_id: id })) : make("small", {}, "from the settings"))),
    !state.zones.length && note("None. Draw one on the plan."),
    make("h3", {}, "Memory"),
    note(remembers ? "Names, corrections and zones are kept for the next start."
      : "Names, corrections and zones end with this run. Start with --memory DIR or memory:=DIR to keep them."),
    detector && note(`Objects were named by the detector ${detector}.`),
  );
});

watch(["spot"], () => {
  const at = state.spot, then = (sent) => sent && change({ spot: null });
  sheet.hidden = !at;
  if (at) refill(
    sheet,
    state.status?.has_robot && button("Go here", () => order("go", { at }).then(then), "primary"),
    field("Name this spot", "", "Save", (name) => order("name_place", { at, name }).then(then)),
    Object.assign(button("×", () => then(true)), { ariaLabel: "Close" }),
  );
});

// What comes of an order is said in the chat, which may not be in view.
let latest;
watch(["chat"], () => {
  const last = state.chat.at(-1), before = latest;
  latest = JSON.stringify([last?.id, last?.text]);
  if (!before || before === latest || last?.who !== "robot" || !last.text) return;
  const fleeting = last.kind === "taught" && state.status?.remembers === false;
  if (byId("chat").hidden || fleeting) notify(last.text + (fleeting ? " I have no memory folder, so that ends with this run." : ""));
});
