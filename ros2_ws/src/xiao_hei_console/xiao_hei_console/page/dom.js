// Elements are only ever built from nodes and strings, so that a label or a question stays text.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export const button = (text, onclick, className = "") => make("button", { type: "button", onclick, className }, text);

/** One line of text to edit, and the button that saves it. */
export function field(label, value, action, save, required = true) {
  const input = make("input", { ariaLabel: label, placeholder: label, value, defaultValue: value, maxLength: 60, required });
  const onsubmit = (event) => {
    event.preventDefault();
    input.defaultValue = input.value;
    save(input.value);
  };
  return make("form", { className: "row grow", onsubmit }, input, make("button", {}, action));
}

/** Whether drawing a panel again would lose what someone is typing in it. */
export const isBeingEdited = (panel) => [...panel.querySelectorAll("input")].some((each) => each.value !== each.defaultValue);

/** The focus stays on the control with the same words. */
export function refill(panel, ...children) {
  const words = (each) => each.ariaLabel ?? each.textContent;
  const controls = () => [...panel.querySelectorAll("button, input")];
  const focused = document.activeElement;
  const nth = controls().filter((each) => words(each) === words(focused)).indexOf(focused);
  panel.replaceChildren(...children.filter(Boolean));
  controls().filter((each) => words(each) === words(focused))[nth]?.focus({ preventScroll: true });
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

let noticeTimer;
export function notify(text) {
  const notice = Object.assign(byId("notice"), { textContent: capital(text), hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), 6000);
}

export const darkness = matchMedia("(prefers-color-scheme: dark)");
export const color = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
