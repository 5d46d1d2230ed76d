// The one message above the view. It stays until the next action, for nothing here runs on a timer.
import { h } from "./dom.js";

const holder = document.getElementById("messages");

export function clearMessage() {
  holder.replaceChildren();
}

export function showSuccess(text) {
  holder.replaceChildren(h("div.message.success", { role: "status" }, text));
}

export function showFailure(text, remedy) {
  holder.replaceChildren(h("div.message.failure", { role: "alert" }, h("span", {}, text), remedy));
}
