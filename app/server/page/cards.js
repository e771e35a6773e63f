// The contents of each card, from whatever is known so far.

import { badge, el, link, withLinks } from "./dom.js";
// The server makes this module, so that the page words a report as the terminal and the exports do.
import { BASES, CHANCES, FINDINGS, LEAST_SHOWN, MATCHES, REASONS, STANCES, STANDINGS } from "./wording.js";

function capitalised(words) {
  return words[0].toUpperCase() + words.slice(1);
}

function chance(p) {
  return capitalised(CHANCES.findLast(([least]) => p >= least)[1]);
}

// Offsets count code points, and JavaScript's own do not.
function marked(text, claims) {
  const letters = Array.from(text);
  const parts = [];
  let at = 0;
  for (const claim of claims.toSorted((one, other) => one.start - other.start)) {
    if (claim.start < at) continue;
    const title = `${claim.central ? "Central claim" : "Claim"}${claim.stance ? `: ${FINDINGS[claim.stance]}` : ""}`;
    parts.push(letters.slice(at, claim.start).join(""));
    parts.push(el(claim.stance ? `mark.${claim.stance}` : "mark", { title }, letters.slice(claim.start, claim.end).join("")));
    at = claim.end;
  }
  return [...parts, letters.slice(at).join("")];
}

export function itemCard({ item, claims = [], concepts = [] }) {
  const within = (field) => marked(item[field] ?? "", claims.filter((claim) => claim.field === field));
  return [
    item.title && el("h2", {}, within("title")),
    (item.url || item.date) && el("p.quiet", {}, link(item.url ?? "", item.url), " ", item.date),
    item.text && el("p.article", { tabindex: 0 }, within("text")),
    item.from_picture && el("p.quiet", {}, "These words were read from a picture. The picture itself is not checked."),
    concepts.length > 0 && el("div.row", {}, concepts.map((concept) => el("span.chip", {}, concept))),
  ];
}

function heading(title, opinion) {
  const p = opinion?.p_fake;
  const told = opinion && el("span", {}, p != null && el("span.quiet", {}, `${chance(p)} `), badge(opinion.verdict));
  return el("header", {}, el("h3", {}, title), told);
}

function pending(doing, words, running) {
  return words ? el("p.words", {}, words) : el(running ? "p.quiet.working" : "p.quiet", {}, running ? doing : "Not finished.");
}

export function insideCard({ inside, examples = [], words, running }) {
  const rows = (inside?.examples ?? examples).map((example) => el("li", {}, badge(example.label), example.excerpt));
  return [
    heading("Your examples", inside),
    inside ? el("p", {}, inside.explanation) : pending("Comparing with your examples", words.inside_determine, running),
    rows.length > 0 && el("ul", { "aria-label": "Nearest examples" }, rows),
  ];
}

export function outsideCard({ outside, evidence, words, running }) {
  const passages = (outside?.evidence ?? evidence ?? []).filter((passage) => !passage.rating);
  const claims = outside?.verdict === "error" ? [] : (outside?.claims ?? []);
  const doing = evidence ? "Reading the passages" : "Searching for evidence";
  const rows = claims.map((claim) => el("li", {}, badge(claim.stance, FINDINGS[claim.stance]), claim.statement));
  const distinct = [...new Map(passages.toReversed().map((passage) => [passage.quote, passage])).values()].reverse();
  const count = `${distinct.length} passage${distinct.length === 1 ? "" : "s"} ${outside ? "read" : "found"}`;
  return [
    heading("The evidence", outside),
    outside ? !rows.length && el("p", {}, outside.explanation) : pending(doing, words.outside_determine, running),
    rows.length > 0 && el("ul", { "aria-label": "Claims" }, rows),
    distinct.length > 0 && el("details", {}, el("summary.quiet", {}, count), distinct.map(quotation)),
  ];
}

export function arbiterCard({ arbiter, inside, outside, words, running }) {
  if (!arbiter) return [heading("Arbiter · the sides differ"), pending("Weighing the two", words.integrated_determine, running)];
  const winner = [inside, outside].find((side) => side.verdict === arbiter.verdict);
  const reason = arbiter.explanation.replace(winner?.explanation ?? "", "") || arbiter.explanation;
  return [heading("Arbiter · the sides differ", arbiter), el("p", {}, reason)];
}

function quotation(passage) {
  const stance = STANCES[passage.hearsay ? "relays" : passage.stance];
  const remarks = [passage.date, STANDINGS[passage.site.standing], passage.rating && `rated ${passage.rating}`, stance];
  const about = [...remarks, passage.caveat && `it ${passage.caveat}`].filter(Boolean).map((part) => ` · ${part}`);
  const source = link(passage.title || passage.url || passage.source, passage.url);
  return el(`figure.quotation.${passage.stance}`, {}, el("blockquote", {}, passage.quote), el("figcaption", {}, source, about));
}

function earlierChecks(checks) {
  const rows = checks
    .filter((check) => check.same_claim || check.score >= LEAST_SHOWN)
    .map((check) => {
      const about = [MATCHES[Number(check.same_claim)], `rated ${check.rating}`, check.publisher, check.date];
      const summary = check.same_claim && check.summary && el("span.quiet", {}, el("br"), check.summary);
      return el("p.earlier", {}, link(check.claim, check.url), " ", el("span.quiet", {}, about.filter(Boolean).join(" · ")), summary);
    });
  return rows.length > 0 && el("section", { "aria-label": "Checked before" }, el("h3", {}, "Checked before"), rows);
}

function meter(p) {
  const bar = el("div");
  bar.style.width = `${Math.max(2, p * 100)}%`;
  return el("div.chance", {}, chance(p), el("div.meter", { "aria-hidden": true }, bar));
}

export function verdictCard(report) {
  const { claims, unchecked, guess } = report.outside;
  const quoted = claims.filter((claim) => claim.evidence.length);
  // Where the quotations are shown, the explanation would only repeat them.
  const speaksForItself = ["evidence", "both"].includes(report.basis) && quoted.length && !guess && !claims.some((claim) => claim.denied);
  const open = report.verdict === "real" ? claims.filter((claim) => claim.stance === "not_enough") : [];
  const lead = speaksForItself ? [quoted.find((claim) => claim.stance === "refuted") ?? quoted[0]] : [];
  const shown = (claim) => [
    el("p", {}, badge(claim.stance, FINDINGS[claim.stance]), " ", el("strong", {}, claim.statement)),
    claim.evidence.filter((passage) => !passage.rating).map(quotation),
  ];
  const others = quoted.filter((claim) => !lead.includes(claim));
  const grounds = [REASONS[report.reason], report.basis !== "none" && capitalised(BASES[report.basis])];
  const basis = grounds.filter(Boolean).map((words) => `${words}. `);
  const failed = report.run.incomplete && report.verdict !== "error";
  return [
    el(
      "header",
      {},
      el("div", {}, el("h2", {}, report.verdict === "error" ? "Not checked" : report.verdict), el("span.quiet", {}, basis)),
      report.p_fake != null && meter(report.p_fake),
    ),
    failed && el("p.notice.unverified", {}, "A source or a model was down, so this rests on less than usual. The notes say which."),
    earlierChecks(report.earlier_checks),
    !speaksForItself && el("p", {}, withLinks(report.explanation)),
    lead.map(shown),
    speaksForItself && open.map((claim) => el("p", {}, badge(claim.stance, FINDINGS[claim.stance]), " ", claim.text)),
    others.length > 0 && el("details", {}, el("summary.quiet", {}, lead.length ? "Quotations for its other claims" : "Quotations"), others.map(shown)),
    unchecked.length > 0 &&
      el("details", {}, el("summary.quiet", {}, "Not checked"), unchecked.map(({ text, why }) => el("p.quiet", {}, `${text} (${why})`))),
    report.notes.length > 0 &&
      el("details", failed ? { open: "" } : {}, el("summary.quiet", {}, "Notes"), report.notes.map((note) => el("p.quiet", {}, note))),
  ];
}
