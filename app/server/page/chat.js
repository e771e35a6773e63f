// The page: the composer, the thread, the history, and the state of the server.

import { actions } from "./actions.js";
import { Check } from "./check.js";
import { badge, button, el, fill } from "./dom.js";
import { Lost, call, checkEvents, json, listeners } from "./server.js";

const HISTORY_PAGE = 100;
const LONGEST_QUESTION = 200;
const PROMPTS = ["Why?", "What is the source?", "How sure are you?"];
const BANNERS = {
  loading: ["unverified", "The models are loading; the first time, they are also downloaded. A check will wait for them."],
  failed: ["fake", "A model could not be loaded. Run “dkfnd doctor” on the server to see why."],
  lost: ["fake", "The server cannot be reached. This page will reconnect by itself."],
};

const $ = (id) => document.getElementById(id);
let setup, running, current, serverState;
let listed = [];

function showState(state) {
  const [tone, text] = BANNERS[state] ?? [];
  if (state !== serverState) Object.assign($("banner"), { hidden: !text, className: tone ?? "", textContent: text ?? "" });
  serverState = state;
}

function complain(error) {
  if (error instanceof Lost) return showState("lost");
  $("thread").append(el("p.notice.error", { role: "alert" }, error.message));
  $("thread").lastChild.scrollIntoView({ block: "nearest" });
}

async function watchServer() {
  const wasLost = serverState === "lost";
  const health = await json("health", { signal: AbortSignal.timeout(8000) }).catch(() => ({ models: "lost" }));
  showState(health.models);
  if (wasLost && serverState !== "lost") load().catch(complain);
  setTimeout(watchServer, serverState === "ready" ? 5000 : 1000);
}

async function load() {
  setup = await json("api/setup");
  const sources = setup.sources.map((name) => name.replace(/^corpus:/, "")).join(", ");
  fill($("setup"), `${setup.examples || "No"} examples · ${sources ? `searches ${sources}` : "search is off"}`);
  fill($("samples"), setup.samples.map((item) => button(item.title || item.text, () => check(item))));
  await listHistory();
}

async function listHistory(older = false) {
  const page = await json(`api/history?skip=${older ? listed.length : 0}`);
  listed = older ? [...listed, ...page] : page;
  fill($("entries"), listed.map(historyRow));
  $("older").hidden = page.length < HISTORY_PAGE;
  $("clear").hidden = !listed.length;
  $("no-entries").hidden = listed.length > 0;
  markCurrent();
}

function historyRow({ id, headline, verdict, checked }) {
  const today = new Date(checked).toDateString() === new Date().toDateString();
  const when = new Date(checked).toLocaleString([], today ? { timeStyle: "short" } : { dateStyle: "medium" });
  const opener = { "data-id": id, onclick: () => open(id).catch(complain) };
  const remover = { "aria-label": `Delete “${headline}”`, onclick: () => remove(id).catch(complain) };
  return el(
    "li",
    {},
    el("button.plain.open", opener, el("span.title", {}, headline), badge(verdict), el("span.quiet", {}, when)),
    el("button.plain", remover, "×"),
  );
}

function markCurrent() {
  const id = current?.entry.id;
  for (const row of document.querySelectorAll("#entries .open")) row.setAttribute("aria-current", row.dataset.id === id);
  $("message").placeholder = current ? "Ask about this report, or paste another story" : "Paste a story or a link";
  $("send").textContent = current ? "Send" : "Check";
}

async function remove(id) {
  await call(id ? `api/history/${id}` : "api/history", { method: "DELETE" });
  if (current && (!id || id === current.entry.id)) show(null);
  await listHistory();
  $("message").focus();
}

function browse(open) {
  document.body.classList.toggle("browsing", open);
  $("toggle").setAttribute("aria-expanded", open);
}

function show(view) {
  running?.abort();
  current = null;
  fill($("thread"), view?.node);
  $("welcome").hidden = Boolean(view);
  history.replaceState(null, "", location.pathname);
  browse(false);
  markCurrent();
  $("message").focus();
}

function settle(view, entry) {
  current = { view, entry };
  view.verdict.append(...actions(entry, setup, () => load().catch(complain)));
  view.node.append(el("div.row.prompts", {}, PROMPTS.map((text) => button(text, () => ask(text).catch(complain)))));
  for (const exchange of entry.exchanges) view.addExchange(exchange);
  history.replaceState(null, "", `#${entry.id}`);
  markCurrent();
}

async function open(id) {
  const entry = await json(`api/history/${id}`);
  const view = Check.of(entry);
  show(view);
  settle(view, entry);
}

async function check(item) {
  const view = new Check(item);
  show(view);
  const own = (running = new AbortController());
  $("send").hidden = true;
  $("stop").hidden = false;
  try {
    for await (const event of checkEvents(item, own.signal)) {
      if (event.type === "kept") settle(view, event.entry);
      else view.tell(event);
    }
    fill($("spoken"), `Verdict: ${current.entry.report.verdict}.`);
    view.verdict.scrollIntoView({ block: "nearest" });
    listHistory().catch(complain);
  } catch (error) {
    view.fail(own.signal.aborted ? "Stopped." : error.message, () => check(item));
    if (error instanceof Lost && !own.signal.aborted) showState("lost");
  }
  if (running !== own) return;
  running = null;
  if (document.activeElement === $("stop")) $("message").focus();
  $("send").hidden = false;
  $("stop").hidden = true;
}

async function ask(question) {
  const { view, entry } = current;
  const { answer } = await json(`api/history/${entry.id}/ask`, { method: "POST", body: { question } });
  if (!answer) return false;
  view.addExchange({ question, answer });
  view.node.lastChild.scrollIntoView({ block: "nearest" });
  fill($("spoken"), answer);
  return true;
}

// A pasted article often opens with its headline, on a line of its own.
function itemOf(text) {
  const [, title, body] = text.match(/^([^\n]{10,200}[^\n.:,])\n+(.{100,})$/s) ?? [];
  return title ? { title, text: body } : { text };
}

async function send() {
  const text = $("message").value.trim();
  if (!text || running) return;
  if (new Blob([JSON.stringify({ text })]).size > setup?.max_bytes) {
    throw new Error(`That is over the ${setup.max_bytes.toLocaleString()} bytes that an item may hold.`);
  }
  const answered = current && text.length <= LONGEST_QUESTION && (await ask(text));
  $("message").value = "";
  if (!answered) await check(itemOf(text));
}

async function upload(file) {
  if (!file || running) return;
  const notice = el("p.quiet.working", { role: "status" }, `Reading ${file.name}`);
  $("thread").append(notice);
  const reading = json(`api/read?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
  await check(await reading.finally(() => notice.remove()));
}

function takeFile(event, files) {
  if (!files.length) return;
  event.preventDefault();
  upload(files[0]).catch(complain);
}

async function start() {
  const id = location.hash.slice(1);
  await load();
  if (/^\w+$/.test(id)) await open(id);
}

$("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  send().catch(complain);
});
$("message").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("composer").requestSubmit();
});
document.addEventListener("keydown", (event) => event.key === "Escape" && running?.abort());
$("attach").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", (event) => {
  takeFile(event, [...$("file").files]);
  $("file").value = "";
});
// Text copied from a word processor comes with a picture of itself.
document.addEventListener("paste", (event) => event.clipboardData.getData("text") || takeFile(event, event.clipboardData.files));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => takeFile(event, event.dataTransfer.files));
$("stop").addEventListener("click", () => running?.abort());
$("fresh").addEventListener("click", () => show(null));
$("toggle").addEventListener("click", () => browse(!document.body.classList.contains("browsing")));
$("older").addEventListener("click", () => listHistory(true).catch(complain));
$("clear").addEventListener("click", () => confirm("Delete every check in the history?") && remove().catch(complain));
$("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", $("token").value.trim());
  $("sign-in").close();
  fill($("thread"));
  start().catch(complain);
});
listeners.needsToken = () => $("sign-in").open || $("sign-in").showModal();

watchServer();
start().catch(complain);
