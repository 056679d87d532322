// Hold to speak, and replies read aloud. The sound goes to the robot's own machine, and nowhere else.

import { say } from "./chat.js";
import { byId, notify } from "./dom.js";
import { post, state, watch } from "./state.js";

const RATE = 16000, MOST_S = 30, HEARING_MS = 310000;

const speak = byId("speak"), text = byId("text"), aloud = byId("aloud"), idle = text.placeholder;
let held = null; // a promise of the recorder, while the button is down

function press() {
  if (held || !navigator.mediaDevices) return;
  window.speechSynthesis?.cancel();
  post("/api/speech"); // the model loads meanwhile
  held = record().catch(() => notify("The microphone is missing, or this page may not use it."));
}

async function record() {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }), recorder = new MediaRecorder(stream);
  const limit = setTimeout(release, MOST_S * 1000);
  recorder.ondataavailable = ({ data }) => {
    clearTimeout(limit);
    for (const track of stream.getTracks()) track.stop();
    speak.classList.remove("listening");
    hear(data);
  };
  recorder.start();
  speak.classList.add("listening");
  text.placeholder = "Listening…";
  return recorder;
}

function release() {
  held?.then((recorder) => recorder?.stop());
  held = null;
}

async function hear(sound) {
  text.placeholder = "Writing that down…";
  const samples = await samplesOf(sound).catch(() => []);
  const reply = samples.length ? await post("/api/speech", samples, HEARING_MS) : undefined;
  const words = reply && (await reply.json()).text;
  text.placeholder = idle;
  if (words) say(words);
  else if (reply !== null) notify("I heard nothing. Hold the button while you speak.");
}

async function samplesOf(sound) {
  const decoded = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await sound.arrayBuffer());
  return Int16Array.from(decoded.getChannelData(0).subarray(0, RATE * MOST_S), (each) => 32767 * Math.max(-1, Math.min(1, each)));
}

speak.onpointerdown = (event) => (speak.setPointerCapture(event.pointerId), press());
speak.onkeydown = ({ key }) => (key === " " || key === "Enter") && press();
speak.onpointerup = speak.onpointercancel = speak.onkeyup = speak.onblur = release;
speak.oncontextmenu = (event) => event.preventDefault();

// Browsers give the microphone only to localhost and to HTTPS. Elsewhere the device's own recorder stands in.
const recording = byId("recording");
speak.onclick = () => navigator.mediaDevices || recording.click();
recording.onchange = () => recording.files[0] && hear(recording.files[0]).then(() => (recording.value = ""));

// Any other voice would send the reply to its maker's servers.
const ownVoice = () => window.speechSynthesis?.getVoices().find((each) => each.localService && each.lang.startsWith("en"));
let told = null; // each reply's text, by its id

ownVoice(); // which has the browser load them
aloud.checked = localStorage.aloud === "true";
aloud.onchange = () => {
  if (aloud.checked && !ownVoice()) (aloud.checked = false), notify("This device has no English voice of its own.");
  localStorage.aloud = aloud.checked;
};
watch(["chat"], () => {
  const before = told, voice = aloud.checked && ownVoice();
  told = new Map(state.chat.filter((each) => each.who === "robot").map((each) => [each.id, each.text]));
  for (const [id, words] of before && voice ? told : []) {
    const news = words.replace(before.get(id) ?? "", "").trim();
    if (news) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(news), { voice }));
  }
});
