// What can be done with a kept report: marking it, ruling on it, checking it again, copying it and downloading it.

import { button, el, fill } from "./dom.js";
import { call, json } from "./server.js";

const DOWNLOADS = { Markdown: ["markdown", "md"], JSON: ["json", "json"], ClaimReview: ["claimreview", "jsonld"] };
const RATINGS = ["False", "True", "Misleading", "Partly true", "Satire", "Unproven"];

export function actions(entry, setup, { marked, check }) {
  const outcome = el("p.quiet", { role: "status" });
  const telling = (work) => async () => fill(outcome, await work().catch((error) => error.message));
  const exported = (form) => call(`api/history/${entry.id}/as/${form}`);

  const { verdict } = entry.report;
  const choices = { fake: { fake: "Right", real: "Wrong" }, real: { real: "Right", fake: "Wrong" } }[verdict];
  const marks = Object.entries(choices ?? { fake: "Fake", real: "Real" }).map(([label, text]) => {
    const mark = telling(async () => {
      const undoing = node.getAttribute("aria-pressed") === "true";
      await json(`api/history/${entry.id}/label`, undoing ? { method: "DELETE" } : { method: "POST", body: { label } });
      for (const other of marks) other.setAttribute("aria-pressed", other === node && !undoing);
      marked();
      if (undoing) return `Taken out of the bank “${setup.bank}”.`;
      const use = setup.bank_in_use ? "The next check learns from it." : "This server does not learn from that bank.";
      return `Added to the bank “${setup.bank}” as ${label}. ${use} Press again to take it out.`;
    });
    const node = button(text, mark, { "aria-pressed": entry.label === label });
    return node;
  });

  const copy = telling(async () => {
    if (!navigator.clipboard) return "The browser allows copying over HTTPS only; download the report instead.";
    await navigator.clipboard.writeText(await (await exported("markdown")).text());
    return "Copied as Markdown.";
  });
  const downloads = Object.entries(DOWNLOADS).map(([name, [form, suffix]]) => {
    const download = telling(async () => {
      const href = URL.createObjectURL(await (await exported(form)).blob());
      el("a", { href, download: `dkfnd-${entry.id.slice(0, 8)}.${suffix}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 10000);
      return "";
    });
    return button(name, download, { "aria-label": `Download as ${name}` });
  });

  const question = el("span.quiet", {}, choices ? "Is this verdict right?" : "Do you know what it is?");
  const wasRead = entry.item.text || entry.item.title;
  return [
    el(
      "div.row.actions",
      {},
      el("div.row", {}, wasRead && [question, marks]),
      el("div.row", {}, button("Copy", copy), el("span.quiet", {}, "or download"), downloads),
    ),
    wasRead && recheckForm(entry, telling, check),
    wasRead && rulingForm(entry, setup, telling),
    outcome,
  ];
}

function mainClaim({ outside: { claims }, headline }) {
  return (claims.find((claim) => claim.stance === "refuted") ?? claims[0])?.statement ?? headline;
}

function foldedForm(title, fields, action, work) {
  const submit = (event) => {
    event.preventDefault();
    work();
  };
  const labelled = Object.entries(fields).map(([name, field]) => el("label", {}, name, field));
  return el("details", {}, el("summary.quiet", {}, title), el("form.fields", { onsubmit: submit }, labelled, el("button.primary", {}, action)));
}

function recheckForm({ item, report }, telling, check) {
  const wording = mainClaim(report);
  const claim = el("input", { type: "text", value: wording, required: "" });
  const source = el("input", { type: "text", placeholder: "A passage, or a link" });
  const again = telling(async () => {
    const added = source.value.trim() ? [await json("api/evidence", { method: "POST", body: { text: source.value } })] : [];
    const reworded = claim.value === wording ? {} : { title: "", text: claim.value, from_picture: false };
    check({ ...item, ...reworded, id: "", evidence: [...item.evidence, ...added] });
  });
  return foldedForm("Correct the claim, or add evidence", { Wording: claim, Evidence: source }, "Check again", again);
}

function rulingForm(entry, setup, telling) {
  const wording = mainClaim(entry.report);
  const claim = el("input", { type: "text", value: wording, required: "", maxlength: 2000 });
  const rating = el("select", { required: "" }, el("option", { value: "" }, "Choose"), RATINGS.map((name) => el("option", {}, name)));
  const note = el("input", { type: "text", maxlength: 2000, placeholder: "What you found" });
  const save = telling(async () => {
    const body = { claim: claim.value, rating: rating.value, note: note.value };
    await json(`api/history/${entry.id}/ruling`, { method: "POST", body });
    return `Your ruling is in the archive. ${setup.archive_in_use ? "The next repeat will be caught." : "This server does not search it."}`;
  });
  return foldedForm("Record your own ruling", { Claim: claim, Rating: rating, Note: note }, "Save the ruling", save);
}
