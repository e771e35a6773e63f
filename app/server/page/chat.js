// The page: the composer, the thread, its address, and the state of the server.

import { actions } from "./actions.js";
import { forReaders } from "./cards.js";
import { Check } from "./check.js";
import { button, el, fill } from "./dom.js";
import { HistoryList } from "./history.js";
import { Lost, events, json, listeners } from "./server.js";

const PROMPTS = ["Why?", "What is the source?", "How sure are you?", "Write a reply that I can send"];
const BANNERS = {
  loading: ["unverified", "The models are loading; the first time, they are also downloaded. A check will wait for them."],
  failed: ["fake", "A model could not be loaded. The server's log says why."],
  lost: ["fake", "The server cannot be reached. This page will reconnect by itself."],
};

const $ = (id) => document.getElementById(id);
let setup, running, current, serverState, sending;
const earlier = new HistoryList({
  open: (id) => mayLeave() && open(id).catch(complain),
  deleted: (id) => current && (!id || id === current.entry.id) && show(null),
  complain,
});

function showState(state) {
  const [tone, text] = BANNERS[state] ?? [];
  if (state !== serverState) Object.assign($("banner"), { hidden: !text, className: tone ?? "", textContent: text ?? "" });
  serverState = state;
}

function complain(error) {
  if (error instanceof Lost) return showState("lost");
  if (error.status === 401) return;
  $("thread").append(el("p.notice.error", { role: "alert" }, forReaders(error.message)));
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
  await Promise.all([describe(), earlier.load()]);
}

async function describe() {
  setup = await json("api/setup");
  const sources = setup.sources.map((name) => name.replace(/^corpus:/, "")).join(", ");
  fill($("setup"), `${setup.examples || "No"} examples · ${sources ? `searches ${sources}` : "search is off"}`);
  fill($("samples"), setup.samples.map((item) => button(item.title || item.text, () => check(item))));
}

function setCurrent(now) {
  current = now;
  earlier.draw(now?.entry.id ?? null);
  $("message").placeholder = now ? "Ask about this report, or paste another story" : "Paste a story or a link";
  $("send").textContent = now ? "Send" : "Check";
}

function goTo(id) {
  if (location.hash.slice(1) !== id) history.pushState(null, "", id ? `#${id}` : location.pathname);
}

function browse(open) {
  document.body.classList.toggle("browsing", open);
  $("toggle").setAttribute("aria-expanded", open);
}

function mayLeave() {
  return !running || confirm("A check is still running. Stop it?");
}

function show(view) {
  running?.abort();
  setCurrent(null);
  fill($("thread"), view?.node);
  $("welcome").hidden = Boolean(view);
  if (!view) goTo("");
  browse(false);
  $("scroller").scrollTop = 0;
  $("message").focus();
}

function settle(view, entry) {
  setCurrent({ view, entry });
  view.allowStriking((source) => check({ ...entry.item, id: "", struck_out: [...(entry.item.struck_out ?? []), source] }));
  view.verdict.append(...actions(entry, setup, { marked: () => load().catch(complain), check }).flat().filter(Boolean));
  view.node.append(el("div.row.prompts", {}, PROMPTS.map((text) => button(text, () => ask(text, true).catch(complain)))));
  for (const { question, answer } of entry.exchanges) view.addExchange(question)(answer);
  goTo(entry.id);
}

async function open(id) {
  const entry = await json(`api/history/${id}`);
  const view = Check.of(entry);
  show(view);
  settle(view, entry);
}

async function check(item, otherReading) {
  const view = new Check(item, otherReading);
  show(view);
  const own = (running = new AbortController());
  $("send").hidden = true;
  $("stop").hidden = false;
  try {
    for await (const event of events("api/stream?keep=true", item, "kept", own.signal)) {
      if (event.type === "kept") settle(view, event.entry);
      else view.tell(event);
    }
    fill($("spoken"), `Verdict: ${current.entry.report.verdict}.`);
    view.verdict.firstChild.scrollIntoView({ block: "nearest" });
    earlier.load().catch(complain);
  } catch (error) {
    view.fail(own.signal.aborted ? "Stopped." : forReaders(error.message), () => check(item));
    if (error instanceof Lost && !own.signal.aborted) showState("lost");
  }
  if (running !== own) return;
  running = null;
  if (document.activeElement === $("stop")) $("message").focus();
  $("send").hidden = false;
  $("stop").hidden = true;
}

// Whether it was a question about the report. If it is gone, as another user may delete it, the message is a new story.
async function ask(question, about_the_report = false) {
  const { view, entry } = current;
  const instead = !about_the_report && button("Check it as a new story instead", () => check({ text: question }));
  let write;
  let written = "";
  try {
    for await (const event of events(`api/history/${entry.id}/ask/stream`, { question, about_the_report }, "answer")) {
      if (event.type === "token") written += event.text;
      if (event.type === "answer") written = event.answer ?? "";
      if (!written) continue;
      (write ??= view.addExchange(question, instead))(written);
      view.node.lastChild.scrollIntoView({ block: "nearest" });
    }
  } catch (error) {
    if (error.status !== 404 || about_the_report) throw error;
  }
  fill($("spoken"), written);
  return Boolean(written);
}

async function send() {
  const text = $("message").value.trim();
  if (!text || running || sending) return;
  if (new Blob([JSON.stringify({ text })]).size > setup?.max_bytes) {
    throw new Error(`That is over the ${setup.max_bytes.toLocaleString()} bytes that an item may hold.`);
  }
  const last = current?.entry.id;
  sending = true;
  const answered = await (last ? ask(text) : Promise.resolve(false)).finally(() => (sending = false));
  $("message").value = "";
  const askInstead = () => open(last).then(() => ask(text, true)).catch(complain);
  const doubtful = last && text.length < 200 && !text.includes("://");
  if (!answered) await check({ text }, doubtful && button("I was asking about the last report", askInstead));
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

async function followTheAddress() {
  const id = location.hash.slice(1);
  if (/^\w+$/.test(id)) await open(id);
  else show(null);
}

async function start() {
  await load();
  if (location.hash) await followTheAddress();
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
addEventListener("hashchange", () => followTheAddress().catch(complain));
$("stop").addEventListener("click", () => running?.abort());
$("fresh").addEventListener("click", () => mayLeave() && show(null));
$("toggle").addEventListener("click", () => browse(!document.body.classList.contains("browsing")));
$("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", $("token").value.trim());
  $("sign-in").close();
  fill($("thread"));
  start().catch(complain);
});
listeners.needsToken = (oneWasGiven) => {
  $("wrong-token").hidden = !oneWasGiven;
  if (!$("sign-in").open) $("sign-in").showModal();
};

watchServer();
start().catch(complain);
