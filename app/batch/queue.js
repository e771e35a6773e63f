const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"').toLowerCase();
const words = document.querySelector("#words");
const boxes = [...document.querySelectorAll(".filters input[type=checkbox]")];
const entries = [...document.querySelectorAll(".entry")];
const texts = [];

function filter() {
  const wanted = plain(words.value).split(/\s+/).filter(Boolean);
  const verdicts = boxes.filter((box) => box.checked).map((box) => box.value);
  const counts = Object.fromEntries(boxes.map((box) => [box.value, 0]));
  for (const [at, entry] of entries.entries()) {
    const matches = wanted.every((word) => (texts[at] ??= plain(entry.dataset.words)).includes(word));
    counts[entry.dataset.verdict] += matches;
    entry.hidden = !matches || !verdicts.includes(entry.dataset.verdict);
  }
  for (const group of document.querySelectorAll(".stretch, .group, .copies")) {
    group.hidden = !group.querySelector(".entry:not([hidden])");
    if (group.matches(".copies")) group.open = wanted.length > 0 || group.previousElementSibling.hidden;
  }
  for (const box of boxes) box.parentElement.querySelector(".count").textContent = counts[box.value];
  document.querySelector("#showing").textContent = verdicts.reduce((sum, verdict) => sum + counts[verdict], 0);
}

document.querySelector(".filters").addEventListener("input", filter);
// Going Back, a browser restores the controls after the script has run.
addEventListener("pageshow", () => setTimeout(filter));
