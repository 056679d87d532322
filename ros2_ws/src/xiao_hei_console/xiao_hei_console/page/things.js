// The list of objects, and the one that is selected.

import { button, byId, capital, field, isBeingEdited, make, refill } from "./dom.js";
import { change, get, order, state, titleOf, watch } from "./state.js";

const MOST_LISTED = 150;

const search = byId("search"), found = byId("found"), card = byId("thing");
let listed, described;

function list() {
  const words = search.value.toLowerCase().split(/\s+/);
  const fits = state.objects
    .filter((each) => words.every((word) => `${each.label} ${each.name ?? ""} ${each.room ?? ""}`.toLowerCase().includes(word)))
    .sort((one, other) => titleOf(one).localeCompare(titleOf(other)) || one.id - other.id);
  const key = JSON.stringify([search.value, fits.map((each) => [each.id, titleOf(each), each.room, each.doubtful])]);
  byId("count").textContent = state.objects.length || "";
  if (key === listed) return;
  listed = key;
  const more = fits.length - MOST_LISTED;
  const note = more > 0 ? `${more} more. Search to narrow them down.` : fits.length ? "" : state.objects.length ? "Nothing fits." : "Nothing has been seen yet.";
  refill(found, ...fits.slice(0, MOST_LISTED).map(row), note && make("li", { className: "faint" }, note));
}

function row(thing) {
  const swatch = make("i");
  if (thing.rgb) swatch.style.background = `rgb(${thing.rgb})`;
  const note = [thing.doubtful && "unsure", thing.room].filter(Boolean).join(" · ");
  const onclick = () => change({ selected: thing.id });
  return make("li", {}, make("button", { onclick }, swatch, make("span", {}, capital(titleOf(thing))), make("small", {}, note)));
}

async function describe() {
  const thing = state.things.get(state.selected);
  search.hidden = found.hidden = Boolean(thing);
  card.hidden = !thing;
  const key = thing && JSON.stringify([thing.id, thing.label, thing.name]), isOther = card.dataset.id !== `${thing?.id}`;
  if (key === described || (!isOther && isBeingEdited(card))) return;
  described = key;
  if (isOther) card.replaceChildren();
  card.dataset.id = thing?.id;
  const about = thing && (await get(`/api/objects/${thing.id}`).catch(() => null));
  if (!about || key !== described) return;
  refill(card, ...parts(thing, about));
  if (isOther && document.activeElement !== byId("plan")) card.querySelector("button").focus();
}

function parts(thing, about) {
  const object_id = thing.id;
  const rivals = about.rivals.length ? `; or it may be: ${about.rivals.join(", ")}` : "";
  const facts = {
    Kind: [about.color, thing.label].filter(Boolean).join(" "),
    Where: about.place,
    "How sure": about.corrected ? "you told me" : `${Math.round(100 * about.confidence)}%${rivals}`,
    "Last seen": about.seen ?? "not recorded",
    Size: `${thing.size.map((each) => Math.round(100 * each)).join(" × ")} cm`,
  };
  const photos = Array.from({ length: about.photos }, (_, number) =>
    make("img", { src: `/api/objects/${object_id}/${number}.jpg?at=${Date.now()}`, alt: `Photo ${number + 1} of it` }));
  const back = Object.assign(button("‹", () => (change({ selected: null }), search.focus())), { ariaLabel: "All objects" });
  const remove = button("It isn't there", () => {
    remove.textContent = "Take it off the map?";
    remove.onclick = () => order("remove", { object_id });
  });
  return [
    make("div", { className: "row" }, back, make("h2", { className: "grow" }, capital(titleOf(thing))),
      state.status?.has_robot && button("Go there", () => order("go", { object_id }), "primary")),
    photos.length ? make("div", { className: "photos" }, ...photos) : make("p", { className: "faint" }, "There is no photo of it."),
    make("dl", {}, ...Object.entries(facts).flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, capital(value))])),
    make("h3", {}, "Teach me"),
    field("A name, such as my mug", thing.name ?? "", "Name it", (name) => order("name", { object_id, name }), false),
    field("What it really is", thing.label, "Correct", (name) => order("label", { object_id, name })),
    remove,
  ];
}

search.oninput = list;
watch(["objects"], list);
watch(["objects", "selected"], describe);
