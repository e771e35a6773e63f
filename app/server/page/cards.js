// The contents of each card, from whatever is known so far.

import { badge, el, link, withLinks } from "./dom.js";
// The server makes this module, so that the page words a report as the terminal and the exports do.
import { ADVICE, BASES, CHANCES, FINDINGS, LEAST_SHOWN, MATCHES, REASONS, SIDES, STANCES, STANDINGS, VERDICTS } from "./wording.js";

const AROUND_A_CLAIM = 140;

export function forReaders(note) {
  return note.replace(new RegExp(ADVICE, "g"), "");
}

// Resemblance must not pass for a check, in words or in colour.
export function shownAs({ verdict, basis }) {
  return basis === "examples" && ["fake", "real"].includes(verdict) ? `looks_${verdict}` : verdict;
}

function capitalised(words) {
  return words[0].toUpperCase() + words.slice(1);
}

function chance(p) {
  return capitalised(CHANCES.findLast(([least]) => p >= least)[1]);
}

// A long stretch with no claim in it is folded, so that every claim can be seen.
function between(letters) {
  if (letters.length < 4 * AROUND_A_CLAIM) return letters.join("");
  const unfold = (event) => event.target.replaceWith(letters.slice(AROUND_A_CLAIM, -AROUND_A_CLAIM).join(""));
  const more = el("button.plain.more", { onclick: unfold, "aria-label": "Show the text that is folded" }, "[…]");
  return [letters.slice(0, AROUND_A_CLAIM).join(""), more, letters.slice(-AROUND_A_CLAIM).join("")];
}

// Offsets count code points, and JavaScript's own do not.
function marked(text, claims) {
  const letters = Array.from(text);
  const parts = [];
  let at = 0;
  for (const claim of claims.toSorted((one, other) => one.start - other.start)) {
    if (claim.start < at) continue;
    const title = `${claim.central ? "Central claim" : "Claim"}${claim.stance ? `: ${FINDINGS[claim.stance]}` : ""}`;
    parts.push(between(letters.slice(at, claim.start)));
    parts.push(el(claim.stance ? `mark.${claim.stance}` : "mark", { title }, letters.slice(claim.start, claim.end).join("")));
    at = claim.end;
  }
  return [...parts, between(letters.slice(at))];
}

export function itemCard({ item, claims = [], concepts = [] }) {
  const within = (field) => marked(item[field] ?? "", claims.filter((claim) => claim.field === field));
  return [
    item.title && el("h2", { dir: "auto" }, within("title")),
    (item.url || item.date) && el("p.quiet", {}, link(item.url ?? "", item.url), " ", item.date),
    item.text && el("p.article", { dir: "auto" }, within("text")),
    item.from_picture && el("p.quiet", {}, "These words were read from a picture. The picture itself is not checked."),
    concepts.length > 0 && el("div.row", {}, concepts.map((concept) => el("span.chip", {}, concept))),
  ];
}

function heading(title, opinion) {
  const p = opinion?.p_fake;
  const told = opinion && el("span", {}, p != null && el("span.quiet", {}, `${chance(p)} `), badge(shownAs(opinion)));
  return el("header", {}, el("h3", {}, title), told);
}

function pending(doing, words, running) {
  return words ? el("p.words", {}, words) : el(running ? "p.quiet.working" : "p.quiet", {}, running ? doing : "Not finished.");
}

export function insideCard({ inside, examples = [], words, running }) {
  const rows = (inside?.examples ?? examples).map((example) => el("li", {}, badge(example.label), example.excerpt));
  return [
    heading("Your examples", inside && { ...inside, basis: "examples" }),
    inside ? el("p", {}, forReaders(inside.explanation)) : pending("Comparing with your examples", words.inside_determine, running),
    rows.length > 0 && el("ul", { "aria-label": "Nearest examples" }, rows),
  ];
}

export function outsideCard({ outside, evidence, words, running }) {
  const passages = (outside?.evidence ?? evidence ?? []).filter((passage) => !passage.rating);
  const claims = outside?.verdict === "error" ? [] : (outside?.claims ?? []);
  const doing = evidence ? "Reading the passages" : "Searching for evidence";
  const tally = Object.entries(FINDINGS).map(([stance, name]) => [stance, name, claims.filter((claim) => claim.stance === stance).length]);
  const rows = tally.filter(([, , count]) => count).map(([stance, name, count]) => el("li", {}, badge(stance, name), `${count} claim${count === 1 ? "" : "s"}`));
  const distinct = [...new Map(passages.toReversed().map((passage) => [passage.quote, passage])).values()].reverse();
  const count = `${distinct.length} passage${distinct.length === 1 ? "" : "s"} ${outside ? "read" : "found"}`;
  return [
    heading("The evidence", outside),
    outside ? !rows.length && el("p", {}, forReaders(outside.explanation)) : pending(doing, words.outside_determine, running),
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
  const stance = !passage.rating && STANCES[passage.hearsay ? "relays" : passage.stance];
  const remarks = [passage.date, STANDINGS[passage.site.standing], passage.rating && `rated ${passage.rating}`, stance];
  const about = [...remarks, passage.caveat && `it ${passage.caveat}`].filter(Boolean).map((part) => ` · ${part}`);
  const source = link(passage.title || passage.url || passage.source, passage.url);
  return el(`figure.quotation.${passage.stance}`, { "data-source": passage.url || passage.quote }, el("blockquote", { dir: "auto" }, passage.quote), el("figcaption", {}, source, about));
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

function claimSection(claim, saidAbove) {
  const sides = Map.groupBy(claim.evidence, (passage) => {
    const instead = claim.stance === "refuted" && passage.stance === "refutes";
    return SIDES[passage.rating ? "rated" : instead ? "instead" : passage.stance];
  });
  const wording = !saidAbove && el("strong", {}, claim.statement, claim.denied && " (which the item calls false)");
  return el(
    "section.claim",
    {},
    el("p", {}, badge(claim.stance, FINDINGS[claim.stance]), " ", wording),
    !sides.size && el("p.quiet", {}, claim.explanation),
    [...sides].map(([side, passages]) => {
      const more = passages.length > 2 && el("details", {}, el("summary.quiet", {}, `${passages.length - 2} more`), passages.slice(2).map(quotation));
      return [el("h3", {}, side), passages.slice(0, 2).map(quotation), more];
    }),
  );
}

export function verdictCard(report) {
  const { unchecked, guess, verdict } = report.outside;
  const claims = verdict === "error" ? [] : report.outside.claims;
  const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const saidAbove = claims.length === 1 && !claims[0].denied && plain(claims[0].statement) === plain(report.headline);
  const grounds = [REASONS[report.reason], report.basis !== "none" && capitalised(BASES[report.basis])];
  const basis = grounds.filter(Boolean).map((words) => `${words}. `);
  const failed = report.run.incomplete && report.verdict !== "error";
  const withheld = unchecked.some((sentence) => sentence.withholds);
  const folded = (title, lines, open) =>
    lines.length > 0 && el("details", open ? { open: "" } : {}, el("summary.quiet", {}, title), lines.map((line) => el("p.quiet", {}, line)));
  return [
    el("header", {}, el("div", {}, el("h2", {}, VERDICTS[shownAs(report)]), el("span.quiet", {}, basis)), report.p_fake != null && meter(report.p_fake)),
    failed && el("p.notice.unverified", {}, "A source or a model was down, so this rests on less than usual. The notes say which."),
    earlierChecks(report.earlier_checks),
    // Where the claims settle it, the explanation would only say them again.
    (!claims.length || guess || report.basis === "examples") && el("p", {}, withLinks(forReaders(report.explanation))),
    claims.map((claim) => claimSection(claim, saidAbove)),
    folded("Not checked", unchecked.map(({ text, why }) => `${text} (${why})`), withheld),
    folded("Notes", report.notes.map(forReaders), failed),
  ];
}
