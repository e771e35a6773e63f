// The list of earlier checks. A deletion waits a few seconds, in which it can be undone.

import { shownAs } from "./cards.js";
import { badge, button, el, fill } from "./dom.js";
import { call, json } from "./server.js";

const PAGE = 100;
const TIME_TO_UNDO = 8000;
const $ = (id) => document.getElementById(id);

export class HistoryList {
  listed = [];
  doomed = new Map();

  constructor({ open, deleted, complain }) {
    Object.assign(this, { open, deleted, complain });
    $("older").addEventListener("click", () => this.load(true).catch(complain));
    $("clear").addEventListener("click", () => confirm("Delete every check in the history?") && this.remove().catch(complain));
    addEventListener("pagehide", () => this.doomed.forEach((_, id) => call(`api/history/${id}`, { method: "DELETE", keepalive: true })));
  }

  async load(older = false) {
    const page = await json(`api/history?skip=${older ? this.listed.length : 0}`);
    this.listed = older ? [...this.listed, ...page] : page;
    $("older").hidden = page.length < PAGE;
    this.draw();
  }

  draw(currentId = this.currentId) {
    this.currentId = currentId;
    fill($("entries"), this.listed.map((entry) => this.row(entry)));
    $("clear").hidden = !this.listed.length;
    $("no-entries").hidden = this.listed.length > 0;
  }

  // A deleted row keeps its place and loses its ×, so that a second click meets nothing.
  row({ id, headline, verdict, basis, checked }) {
    const title = el("span.title", { dir: "auto" }, headline);
    if (this.doomed.has(id)) return el("li.doomed", {}, el("div.open", {}, title, button("Undo", () => this.spare(id))));
    const today = new Date(checked).toDateString() === new Date().toDateString();
    const when = new Date(checked).toLocaleString([], today ? { timeStyle: "short" } : { dateStyle: "medium" });
    const opener = { "aria-current": id === this.currentId, onclick: () => this.open(id) };
    return el(
      "li",
      {},
      el("button.plain.open", opener, title, badge(shownAs({ verdict, basis })), el("span.quiet", {}, when)),
      el("button.plain", { "aria-label": `Delete “${headline}”`, onclick: () => this.doom(id) }, "×"),
    );
  }

  doom(id) {
    this.doomed.set(id, setTimeout(() => this.remove(id).catch(this.complain), TIME_TO_UNDO));
    this.draw();
    document.querySelector(".doomed button").focus();
  }

  spare(id) {
    clearTimeout(this.doomed.get(id));
    this.doomed.delete(id);
    this.draw();
  }

  async remove(id) {
    this.doomed.delete(id);
    await call(id ? `api/history/${id}` : "api/history", { method: "DELETE" }).catch((error) => {
      if (error.status !== 404) throw error;
    });
    this.deleted(id);
    await this.load();
  }
}
