const words = document.querySelector("#words");
const boxes = [...document.querySelectorAll(".filters input[type=checkbox]")];
const entries = [...document.querySelectorAll(".entry")].map((entry) => [entry, entry.textContent.toLowerCase()]);

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/).filter(Boolean);
  const verdicts = boxes.filter((box) => box.checked).map((box) => box.value);
  for (const [entry, text] of entries) {
    entry.hidden = !verdicts.includes(entry.dataset.verdict) || !wanted.every((word) => text.includes(word));
  }
  for (const group of document.querySelectorAll(".group, .copies")) {
    group.hidden = !group.querySelector(".entry:not([hidden])");
    if (group.matches(".copies")) group.open = group.previousElementSibling.hidden;
  }
  document.querySelector("#showing").textContent = entries.filter(([entry]) => !entry.hidden).length;
}

document.querySelector(".filters").addEventListener("input", filter);
filter();
