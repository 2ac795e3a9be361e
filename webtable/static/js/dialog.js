// The frame of every dialog, and the form controls that they share.

import { speakFrom, toast } from "./announce.js";
import { classes, Component, createContext, html } from "./html.js";
import { IconButton } from "./icons.js";
import { closeDialog, state } from "./store.js";

export const Toast = () => state.toast && html`<p class="toast" aria-hidden="true">${state.toast.text}</p>`;

/** What no dialog may hide, and so every dialog shows. */
export const Banner = createContext(null);

// The browser cannot point to a bad field that is folded away.
const unfold = ({ target }) => target.closest("details")?.setAttribute("open", "");

export class Dialog extends Component {
  static contextType = Banner;

  componentDidMount() {
    this.opener = document.activeElement;
    this.base.showModal();
    speakFrom(this.base);
    this.focus();
  }

  componentDidUpdate() {
    if (document.activeElement === document.body) this.focus(); // what had it has gone
  }

  /** Never on the banner, where Enter would make a claim. */
  focus() {
    (this.base.querySelector("[data-first]") ?? this.base.querySelector(".heading .tool")).focus();
  }

  componentWillUnmount() {
    this.base.close();
    speakFrom(document.body);
    this.opener?.focus();
  }

  render({ title, subtitle, kind, footer, onSubmit, children }) {
    const submit = (event) => {
      event.preventDefault();
      onSubmit?.();
    };
    return html`
      <dialog class=${classes("dialog", kind)} aria-labelledby="dialog-title" onCancel=${closeDialog}>
        <form onSubmit=${submit} onInvalidCapture=${unfold}>
          ${this.context}
          <div class="heading">
            <div>
              <h2 id="dialog-title">${title}</h2>
              ${subtitle && html`<p>${subtitle}</p>`}
            </div>
            <${IconButton} icon="close" label="Close" onClick=${closeDialog} />
          </div>
          <div class="contents" tabindex="0" role="group" aria-labelledby="dialog-title">${children}</div>
          ${footer && html`<div class="footing">${footer}</div>`}
        </form>
        <${Toast} />
      </dialog>`;
  }
}

export const Button = ({ kind, children, ...rest }) =>
  html`<button type="button" class=${classes("button", kind)} ...${rest}>${children}</button>`;

export const Field = ({ label, note, children }) => html`
  <label class="field">
    <span>${label}${note && html`<small>${note}</small>`}</span>
    ${children}
  </label>`;

export const Switch = ({ label, note, value, onChange, disabled }) => html`
  <${Field} label=${label} note=${note}>
    <input type="checkbox" role="switch" checked=${Boolean(value)} disabled=${disabled}
      onChange=${(event) => onChange(event.target.checked)} />
  <//>`;

/** `choices` are [value, label] pairs. */
export const Select = ({ choices, value, onChange, ...rest }) => html`
  <select onChange=${(event) => onChange(choices[event.target.selectedIndex][0])} ...${rest}>
    ${choices.map(([choice, label]) => html`<option selected=${choice === value}>${label}</option>`)}
  </select>`;

export function Copyable({ label, text }) {
  const copy = async ({ currentTarget }) => {
    currentTarget.previousElementSibling.select();
    // The clipboard is open only to pages on localhost or HTTPS.
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else document.execCommand("copy");
    toast("Copied");
  };
  return html`
    <div class="copyable">
      <input readonly aria-label=${label} value=${text} onFocus=${(event) => event.target.select()} />
      <${Button} aria-label="Copy: ${label}" onClick=${copy}>Copy<//>
    </div>`;
}
