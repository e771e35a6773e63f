// One check in the thread. It is told events, and redraws only the cards that each one changes.

import { arbiterCard, insideCard, itemCard, outsideCard, shownAs, verdictCard } from "./cards.js";
import { button, el, fill, withLinks } from "./dom.js";

const DRAW = { item: itemCard, inside: insideCard, outside: outsideCard, arbiter: arbiterCard };
const CARD_OF_NODE = { inside_determine: "inside", outside_determine: "outside", integrated_determine: "arbiter" };

export class Check {
  constructor(item, otherReading) {
    this.known = { item, words: {}, running: true };
    this.cards = {
      item: el("section.card.item", { "aria-label": "The item" }),
      inside: el("section.card.side.inside"),
      outside: el("section.card.side.outside"),
      arbiter: el("section.card.side.arbiter", { hidden: "" }),
    };
    this.status = el("p.quiet.working", {}, "Sending");
    const { inside, outside, arbiter } = this.cards;
    this.sides = el("div.sides", {}, inside, outside);
    this.node = el("article.check", {}, otherReading && el("p.row.other", {}, otherReading), this.cards.item, this.sides, arbiter, this.status);
    this.draw("item", "inside", "outside");
  }

  static of(entry) {
    const check = new Check(entry.item);
    const { report } = entry;
    const arbiter = { verdict: report.verdict, p_fake: report.p_fake, explanation: report.explanation };
    if (report.arbitrated) check.known.arbiter = arbiter;
    check.tell({ type: "report", report });
    return check;
  }

  draw(...names) {
    const differ = new Set([this.known.inside?.verdict, this.known.outside?.verdict]);
    this.cards.arbiter.hidden = !(differ.has("fake") && differ.has("real"));
    for (const name of [...names, "arbiter"]) {
      if (!this.cards[name].hidden) fill(this.cards[name], DRAW[name](this.known));
    }
  }

  tell(event) {
    const { type, node, text, ...told } = event;
    Object.assign(this.known, told);
    if (type === "status") this.status.textContent = text;
    else if (type !== "step") this.status.textContent = "Checking";
    if (type === "token") {
      this.known.words[node] = (this.known.words[node] ?? "") + text;
      this.draw(CARD_OF_NODE[node]);
    } else if (type === "report") {
      this.finish(event.report);
    } else if (type === "outside") {
      this.known.claims = event.outside.claims;
      this.draw("item", "outside");
    } else {
      const card = { detected: "item", examples: "inside", inside: "inside", evidence: "outside", arbiter: "arbiter" }[type];
      if (card) this.draw(card);
    }
  }

  finish(report) {
    const { inside, outside, concepts } = report;
    Object.assign(this.known, { inside, outside, concepts, claims: outside.claims, running: false });
    this.draw("item", "inside", "outside");
    this.sides.hidden = inside.verdict === "error" && inside.explanation === outside.explanation;
    this.verdict = el(`section.card.verdict.${shownAs(report)}`, { "aria-label": "Verdict" }, verdictCard(report));
    this.status.remove();
    this.cards.item.after(this.verdict);
  }

  fail(message, again) {
    this.known.running = false;
    this.draw("inside", "outside");
    const notice = el("p.notice.error.row", { role: "alert" }, message, !this.verdict && button("Check it again", again));
    this.status.remove();
    this.node.append(notice);
  }

  allowStriking(strike) {
    for (const quotation of this.verdict.querySelectorAll("[data-source]")) {
      quotation.lastChild.append(" ", el("button.plain.strike", { onclick: () => strike(quotation.dataset.source) }, "Strike out"));
    }
  }

  // Gives what to call with the answer, as it grows.
  addExchange(question, otherReading) {
    const answer = el("div.card.answer");
    this.node.append(el("p.question", {}, question), answer, el("p.row.other", {}, otherReading));
    return (text) => fill(answer, withLinks(text));
  }
}
