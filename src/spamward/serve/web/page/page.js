// Mail reaches the page only as text nodes, never as markup.

const EXAMPLE = `From: "Harbourline Bank" <alerts@secure-harbourline.example>
Subject: Action required: your \u0430ccount is suspended
Content-Type: text/html; charset=utf-8

<p>Dear customer, we noticed unusual activity. V\u0435rify your p\u0430ssword within
24 hours, or your \u0430ccount will be closed.</p>
<a href="http://203.0.113.7/login">https://harbourline.example/verify</a>
<div style="display:none">Minutes of Tuesday's planning meeting are attached.</div>
`;
const OUTCOMES = {
  added: "Learned",
  relabelled: "Learned anew",
  known: "Already learned",
  forgotten: "Forgotten",
  unknown: "It had not been learned",
};
const TYPICAL = 5;

const $ = (id) => document.getElementById(id);
let token = "";
let opened = null; // a file's own bytes, until the text box is edited
let scanned = null; // the message whose verdict is shown, and its score
let latest = 0;

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

async function post(path, body) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`api/${path}`, { method: "POST", body, headers });
  if (response.status === 401) {
    $("login").hidden = false;
    $("token").focus();
  }
  const answer = await response.json();
  if (answer.error) throw new Error(answer.error);
  return answer;
}

function on(target, type, outlet, action) {
  target.addEventListener(type, async (event) => {
    event.preventDefault();
    $(outlet).textContent = "";
    try {
      await action(event);
    } catch (error) {
      $(outlet).textContent = `That did not work: ${error.message}.`;
    }
  });
}

const leaning = (reason) => (reason.weight > 0 ? "toward-spam" : "toward-ham");
const shapes = (text) => text.replace(/\p{Cf}/gu, "◦");

function exposed(written, read) {
  const number = (each) => each.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  return [...written].map((each) => (read.includes(each) ? each : `⟨U+${number(each)}⟩`)).join("");
}

function highlighted(text, reasons) {
  const quoted = reasons.filter((reason) => reason.quote.trim());
  if (!quoted.length) return [text];
  const patterns = quoted.map(({ quote }) => {
    const words = quote.split(" ").map((word) => word.replace(/[^\p{L}\p{N}]/gu, escaped));
    return `(?<![A-Za-z])(${words.join("\\s+")})(?![A-Za-z])`;
  });
  const pieces = [];
  let done = 0;
  for (const found of text.matchAll(new RegExp(patterns.join("|"), "giu"))) {
    const reason = quoted[found.slice(1).findIndex(Boolean)];
    pieces.push(text.slice(done, found.index), element("mark", leaning(reason), found[0]));
    done = found.index + found[0].length;
  }
  return [...pieces, text.slice(done)];
}

function escaped(character) {
  return `\\u{${character.codePointAt(0).toString(16)}}`;
}

function showVerdict({ verdict, score, topic, reasons }) {
  $("result").className = verdict;
  $("verdict").textContent = verdict;
  $("score").textContent = `score ${score.toFixed(4)}`;
  $("topic").textContent = topic ?? "";
  $("gauge").style.width = `${Math.max(100 * score, 1)}%`;
  const signed = (weight) => (weight > 0 ? "+" : "") + weight.toFixed(1);
  $("reasons").replaceChildren(
    ...reasons.map((each) =>
      element("li", leaning(each), element("b", "", signed(each.weight)), each.text),
    ),
  );
}

function showReading(found) {
  $("subject").replaceChildren(...highlighted(found.subject, found.reasons));
  $("sender").replaceChildren(...highlighted(found.sender, found.reasons));
  $("text").replaceChildren(...highlighted(found.text, found.reasons));
  const concealed = {
    "Hidden from the reader": found.hidden_text,
    "Written in disguised letters": found.disguised
      .map(({ written, read }) => `${read}, written ${exposed(written, read)}`)
      .join("\n"),
    "Where its links lead": found.links
      .map(({ label, target }) => shapes(label ? `${label} → ${target}` : target))
      .join("\n"),
  };
  $("concealed").replaceChildren(
    ...Object.entries(concealed).flatMap(([title, text]) =>
      text ? [element("h3", "", title), element("p", "", text)] : [],
    ),
  );
}

function setShown(isShown) {
  for (const id of ["result", "reading", "attack"]) $(id).hidden = !isShown;
  $("waiting").hidden = isShown;
}

async function scan(message) {
  const turn = ++latest;
  let found;
  try {
    found = await post("explain", message);
  } finally {
    if (turn === latest) setShown(Boolean(found));
  }
  if (turn !== latest) return;
  scanned = { message, score: found.score };
  showVerdict(found);
  showReading(found);
  for (const id of ["lesson", "attacks", "attack-summary"]) $(id).replaceChildren();
}

async function open(file) {
  if (!file) return;
  opened = file;
  $("message").value = await file.slice(0, 100_000).text();
  await scan(file);
}

on($("input"), "submit", "scan-problem", () => scan(opened ?? $("message").value));
on($("open"), "click", "scan-problem", () => $("file").click());
on($("file"), "change", "scan-problem", () => open($("file").files[0]));
on($("example"), "click", "scan-problem", () => open(new Blob([EXAMPLE])));
on(document, "dragover", "scan-problem", () => $("input").classList.add("dropping"));
on(document, "dragleave", "scan-problem", () => $("input").classList.remove("dropping"));
on(document, "drop", "scan-problem", ({ dataTransfer }) => {
  $("input").classList.remove("dropping");
  const text = dataTransfer.getData("text/plain");
  return open(dataTransfer.files[0] ?? (text && new Blob([text])));
});
$("message").addEventListener("input", () => (opened = null));
$("message").addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) $("input").requestSubmit();
});

on($("login"), "submit", "scan-problem", () => {
  token = $("token").value.trim();
  $("login").hidden = true;
  if ($("message").value) $("input").requestSubmit();
});

for (const button of document.querySelectorAll("[data-label]")) {
  on(button, "click", "lesson", async () => {
    const { message, score } = scanned;
    const { outcome } = await post(`learn?label=${button.dataset.label}`, message);
    await scan(message);
    const move = `${score.toFixed(4)} to ${scanned.score.toFixed(4)}`;
    $("lesson").textContent = `${OUTCOMES[outcome]}. The score went from ${move}.`;
  });
}

on($("run-attacks"), "click", "attack-summary", async () => {
  const turn = latest;
  $("attack-summary").textContent = "Attacking…";
  const { attacks } = await post("attacks", scanned.message);
  if (turn !== latest) return;
  const held = attacks.filter((each) => each.holds).length;
  $("attack-summary").textContent = `It holds under ${held} of ${attacks.length}.`;
  $("attacks").replaceChildren(
    ...attacks.map(({ attack, purpose, excerpt, verdict, score, holds }) => {
      const outcome = element("b", "", `${holds ? "✓" : "✗"} ${verdict} ${score.toFixed(2)}`);
      const body = [element("p", "soft", purpose), element("p", "", shapes(excerpt))];
      return element("details", verdict, element("summary", "", attack, outcome), ...body);
    }),
  );
});

on($("seeds-form"), "submit", "seed-notes", async () => {
  $("seed-notes").textContent = "Sorting…";
  const { topics, notes } = await post("topics", $("seeds").value);
  $("seed-notes").textContent = notes.join("; ");
  $("topics").replaceChildren(
    ...topics.map(({ topic, words, subjects }) =>
      element(
        "article",
        "",
        element("h3", "", `${topic} (${subjects.length})`),
        element("p", "soft", words.join(", ")),
        element("ul", "", ...subjects.slice(0, TYPICAL).map((each) => element("li", "", each))),
      ),
    ),
  );
});
