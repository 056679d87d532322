// The conversation, and teaching from photos.

import { button, byId, make, notify } from "./dom.js";
import { change, get, order, post, state, titleOf, watch } from "./state.js";

const EXAMPLES = ["Where is the sofa?", "How many chairs are there?", "What is in the kitchen?", "What can you do?"];
const MOST_PHOTOS = 3, PHOTO_PX = 1280, STUDY_MS = 120000, PICTURED = 6;

const list = byId("messages"), scroller = list.parentElement, text = byId("text"), files = byId("photos");
let shown = new Map(); // each message's element, by its JSON

export const say = (sentence) => order("say", { text: sentence });

byId("welcome").lastElementChild.append(...EXAMPLES.map((each) => button(each, () => say(each))));

watch(["chat"], () => {
  const last = state.chat.at(-1), before = shown;
  shown = new Map(state.chat.map((message, index) => {
    const key = JSON.stringify([message, message === last && message.choices]);
    return [key, before.get(key) ?? bubble(message, message === last, index >= state.chat.length - PICTURED)];
  }));
  for (const [key, element] of before) if (!shown.has(key)) element.remove();
  [...shown.values()].forEach((element, index) => list.children[index] === element || list.insertBefore(element, list.children[index]));
  byId("welcome").hidden = Boolean(last);
  change({ marked: state.chat.findLast((each) => each.marked || each.who === "you")?.marked ?? [] });
});
new ResizeObserver(() => (scroller.scrollTop = scroller.scrollHeight)).observe(list);

function bubble(message, isLast, pictured) {
  const { who, kind = "", steps = [], choices = [], marked = [] } = message;
  const checklist = steps.map(([step, done]) => make("li", { className: done ? "done" : "", ariaLabel: done ? `${step}: done` : step }, step));
  const buttons = isLast ? choices.map((each) => button(each.text, () => say(each.say))) : [];
  const element = make(
    "li", { className: `${who} ${kind}` },
    message.text ? make("p", {}, message.text) : make("p", { className: "faint" }, steps.length ? "Working on it…" : "Looking…"),
    checklist.length && make("ol", { className: "steps" }, ...checklist),
    buttons.length && make("div", { className: "choices" }, ...buttons),
  );
  if (pictured && marked.length === 1) addPhoto(element, marked[0]);
  return element;
}

async function addPhoto(element, id) {
  if (!(await get(`/api/objects/${id}`).catch(() => null))?.photos || !state.things.has(id)) return;
  const photo = make("img", { src: `/api/objects/${id}/0.jpg?at=${Date.now()}`, alt: `The ${titleOf(state.things.get(id))}, marked in a photo` });
  element.append(button(photo, () => change({ selected: id }), "photo"));
}

byId("say").onsubmit = async (event) => {
  event.preventDefault();
  const sentence = text.value.trim();
  if (!sentence) return;
  text.value = "";
  if (!(await (files.files.length ? teach(sentence) : say(sentence)))) text.value ||= sentence;
};

const attached = byId("attached");
byId("attach").onclick = () => files.click();
attached.lastChild.onclick = detach;
files.onchange = () => {
  const count = files.files.length;
  if (count > MOST_PHOTOS) return notify(`Choose one to ${MOST_PHOTOS} photos.`), detach();
  attached.hidden = !count;
  attached.firstChild.textContent = `${count === 1 ? "1 photo" : `${count} photos`}. Say what it is, as in “this is my mug”.`;
  text.focus();
};

function detach() {
  files.value = "";
  attached.hidden = true;
}

async function teach(sentence) {
  const photos = await Promise.all([...files.files].map(shrunk)).catch(() => notify("That file is no photo that this browser can read."));
  if (!photos) return false;
  attached.firstChild.textContent = "Looking at it…";
  const sent = await post("/api/photos", JSON.stringify({ text: sentence, photos }), STUDY_MS);
  sent ? detach() : files.onchange();
  return sent;
}

async function shrunk(file) {
  const image = await createImageBitmap(file), scale = Math.min(1, PHOTO_PX / Math.max(image.width, image.height));
  const canvas = make("canvas", { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.92).split(",")[1];
}
