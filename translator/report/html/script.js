"use strict";
// Text from the tree enters the page only through make() and textContent, and so only as text.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const { summary, files } = report;
const severities = ["error", "warning", "note"];
const statuses = ["documented", "attested", "mapped", "unlisted", "unsupported"];

for (const [index, file] of files.entries()) Object.assign(file, { index, findings: [] });
const findings = report.findings.map(([id, severity, index, line, name, message, isNew, library], order) => {
  const finding = { id, severity, file: files[index], line, name, isNew, library, order };
  finding.message = report.messages[message];
  finding.file.findings.push(finding);
  return finding;
});

function make(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const shown = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${shown(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (parts) => parts.reduce((total, [, count]) => total + count, 0);
const countOf = (list, severity) => list.filter((each) => each.severity === severity).length;
const badge = (severity, text = severity) => make("span", { class: `badge ${severity}` }, text);
const label = (finding) =>
  badge(finding.severity, (summary.baseline && finding.isNew ? "new " : "") + finding.severity);
const fileLink = (file, text, line = 0) => make("a", { href: `#files?file=${file.index}&line=${line}` }, text);
const findingsLink = (query, text) => make("a", { href: `#findings?${new URLSearchParams(query)}` }, text);

// The overview. A chart's `parts` are pairs of a colour class and a count.

function bar(parts, share) {
  const present = parts.filter(([, count]) => count > 0);
  const text = present.map(([tone, count]) => `${shown(count)} ${tone}`).join(", ");
  const node = make("div", { class: "bar", role: "img", "aria-label": text, title: text });
  for (const [tone, count] of present)
    node.appendChild(make("span", { class: tone })).style.flexGrow = count;
  node.style.width = `${100 * share}%`;
  return node;
}

const legend = (entries) =>
  make("div", { class: "legend" }, ...entries.map(([tone, text]) => make("span", { class: tone }, text)));

function chart(card, rows, { noun, tones, most = Infinity }) {
  const largest = rows.reduce((best, [, parts]) => Math.max(best, sum(parts)), 0);
  const table = make("table", { class: "chart" });
  byId(card).append(rows.length ? table : make("p", { class: "dim" }, "None."));
  if (rows.length && tones) byId(card).append(legend(tones.map((tone) => [tone, tone])));
  fillTable(byId(card), table, rows, most, ([title, parts]) =>
    [title, bar(parts, tones === statuses ? 1 : sum(parts) / largest), counted(sum(parts), noun)]);
}

/** Shows the first `most` rows, and gives the card a button for the others. */
function fillTable(card, table, rows, most, cellsOf) {
  const addRows = (some) => {
    for (const row of some) table.append(make("tr", {}, ...cellsOf(row).map((cell) => make("td", {}, cell))));
  };
  table.replaceChildren();
  card.querySelector(":scope > button")?.remove();
  addRows(rows.slice(0, most));
  if (rows.length <= most) return;
  const more = card.appendChild(make("button", { type: "button" }, `Show all ${shown(rows.length)}`));
  more.onclick = () => {
    addRows(rows.slice(most));
    more.remove();
  };
}

function showVerdict() {
  const blocked = files.filter((file) => countOf(file.findings, "error"));
  const doubtful = files.filter((file) => !countOf(file.findings, "error") && countOf(file.findings, "warning"));
  const ready = files.length - blocked.length - doubtful.length;
  const { changes, baseline } = summary;
  const card = byId("verdict");
  card.append(
    make("h2", {}, `${shown(files.length - blocked.length)} of ${counted(files.length, "file")} have no errors`),
    bar([["ready", ready], ["warning", doubtful.length], ["error", blocked.length]], 1),
    legend([["ready", `${shown(ready)} clean`], ["warning", `${shown(doubtful.length)} to review`],
      ["error", `${shown(blocked.length)} for hand work`]]),
    make("p", {}, ...severities.flatMap((severity) =>
      [findingsLink({ severity }, counted(summary[`${severity}s`], severity)), ", "]),
    `${shown(summary.suppressed)} suppressed. The port changes ${counted(changes.names, "name")}, ` +
      `${counted(changes.includes, "include")}, ${counted(changes.guards, "guard")} and ` +
      `${counted(changes.ptx, "PTX statement")}.`));
  if (summary.byTokensAlone)
    card.append(make("p", {}, "Checked by tokens alone; without --no-semantic, Clang finds what mcc refuses."));
  const addList = (title, items) => items.length && card.append(make("details", {},
    make("summary", {}, `${title}: ${shown(items.length)}`), make("pre", {}, items.join("\n"))));
  if (baseline)
    card.append(make("p", {}, "Against the baseline: ", findingsLink({ new: 1 }, `${baseline.new} new`),
      `, ${baseline.fixed} fixed, ${baseline.unchanged} unchanged.`));
  addList("Fixed", report.fixed);
  addList("Not checked", summary.failures);
  return blocked;
}

function showOverview() {
  const blocked = showVerdict();
  byId("like").hidden = !summary.like;
  byId("like").textContent = [summary.cutlass, summary.likeReason, summary.likeAlternative].filter(Boolean).map((text) => `${text}.`).join(" ");
  const largestFirst = (rows) => rows.sort(([, a], [, b]) => sum(b) - sum(a));
  for (const table of ["families", "formats"])
    chart(table, largestFirst(Object.entries(summary[table]).map(([row, counts]) =>
      [row, statuses.map((status) => [status, counts[status]])])), { noun: "use", tones: statuses });
  const ids = [...new Set(findings.map((finding) => finding.id))].sort();
  byId("kind").append(...ids.map((id) => make("option", {}, id)));
  chart("kinds", largestFirst(ids.map((kind) => {
    const same = findings.filter((finding) => finding.id === kind);
    return [findingsLink({ kind }, kind), severities.map((severity) => [severity, countOf(same, severity)])];
  })), { noun: "finding", tones: severities, most: 5 });
  chart("hand-work", largestFirst(blocked.map((file) =>
    [fileLink(file, file.path), [["error", countOf(file.findings, "error")]]])), { noun: "error", most: 8 });
}

// The findings. Only one page of rows is in the document at a time.

const pageSize = 200;
const columns = {
  Severity: (finding) => severities.indexOf(finding.severity),
  Kind: (finding) => finding.id,
  Place: (finding) => finding.order,
  Name: (finding) => finding.name.toLowerCase(),
  Message: (finding) => finding.message,
};
const listing = { column: "Severity", sign: 1, page: 0 };

function chosenFindings() {
  const words = byId("filter").value.toLowerCase().split(" ");
  const [severity, kind] = [byId("severity").value, byId("kind").value];
  const onlyNew = byId("only-new").checked;
  const key = columns[listing.column];
  return findings.filter((finding) => {
    finding.text ??= `${finding.file.path} ${finding.id} ${finding.name} ${finding.library} ${finding.message}`.toLowerCase();
    return (!severity || finding.severity === severity) && (!kind || finding.id === kind) &&
      (!onlyNew || finding.isNew) && words.every((word) => finding.text.includes(word));
  }).sort((a, b) => listing.sign * ((key(a) > key(b)) - (key(a) < key(b))));
}

function showFindings(page = 0) {
  const chosen = chosenFindings();
  listing.page = page;
  const rows = chosen.slice(page * pageSize, (page + 1) * pageSize);
  byId("findings-table").tBodies[0].replaceChildren(...rows.map((finding) => make("tr", {},
    ...[label(finding), finding.id, fileLink(finding.file, `${finding.file.path}:${finding.line}`, finding.line),
      finding.name, finding.message].map((content) => make("td", {}, content)))));
  const range = chosen.length > pageSize ? `${page * pageSize + 1} to ${page * pageSize + rows.length} of ` : "";
  byId("count").textContent = range + counted(chosen.length, "finding");
  byId("previous").disabled = page === 0;
  byId("next").disabled = (page + 1) * pageSize >= chosen.length;
  byId("help").textContent = report.help[byId("kind").value] ?? "";
  byId("help").hidden = !byId("kind").value;
  for (const heading of byId("findings-table").tHead.rows[0].cells)
    heading.setAttribute("aria-sort",
      heading.textContent !== listing.column ? "none" : listing.sign > 0 ? "ascending" : "descending");
}

function setUpFindings() {
  for (const column of Object.keys(columns)) {
    const button = make("button", { type: "button" }, column);
    button.onclick = () => {
      Object.assign(listing, { column, sign: listing.column === column ? -listing.sign : 1 });
      showFindings();
    };
    byId("findings-table").tHead.rows[0].append(make("th", { scope: "col" }, button));
  }
  for (const id of ["filter", "severity", "kind", "only-new"]) byId(id).oninput = () => showFindings();
  byId("previous").onclick = () => showFindings(listing.page - 1);
  byId("next").onclick = () => showFindings(listing.page + 1);
  byId("new-label").hidden = !summary.baseline;
}

// The kernels and the work list.

const kernelStatuses = ["ready", "emulated", "traps", "blocked"];
const placeOf = ([name, index, line]) => ({ name, file: files[index], line });
const placeLink = ({ file, line }, text = `${file.path}:${line}`) => fileLink(file, text, line);
const kernels = report.kernels
  .map(([place, status, chain, reason, sharesErrors, isExact]) =>
    ({ ...placeOf(place), status, chain: chain.map(placeOf), reason, sharesErrors, isExact }))
  .sort((a, b) => kernelStatuses.indexOf(b.status) - kernelStatuses.indexOf(a.status));

function showKernelCounts() {
  const parts = kernelStatuses.map((status) => [status, summary.kernels[status]]);
  const links = parts.flatMap(([status, count]) => {
    const held = ["ready", "emulated"].includes(status) &&
      kernels.filter((kernel) => kernel.status === status && kernel.sharesErrors).length;
    return [", ", make("a", { href: `#kernels?status=${status}` }, `${shown(count)} ${status}`),
      held ? ` (${shown(held)} cannot build yet)` : ""];
  });
  byId("kernel-counts").hidden = false;
  byId("kernel-counts").append(make("h2", {}, "Kernels: ", ...links.slice(1)), bar(parts, 1),
    legend(kernelStatuses.map((status) => [status, status])), make("p", {}, report.aboutKernels));
}

function showWorkList() {
  byId("work").hidden = false;
  const items = report.work.map(([place, gain, advice]) => ({ ...placeOf(place), gain, advice }));
  fillTable(byId("work"), byId("work").appendChild(make("table", {})), items, 5,
    (item) => [make("b", {}, item.name), item.gain, item.advice, placeLink(item)]);
}

function whyOf(kernel) {
  if (!kernel.chain.length)
    return make("span", { class: "dim" }, kernel.sharesErrors ? "Its file has errors in other code." : "");
  return make("div", {}, ...kernel.chain.flatMap((step) => [" \u2192 ", placeLink(step, step.name)]).slice(1),
    make("div", { class: "dim" }, kernel.reason));
}

function showKernels() {
  const words = byId("kernel-filter").value.toLowerCase().split(" ");
  const chosen = kernels.filter((kernel) => {
    kernel.text ??= [kernel, ...kernel.chain].map(({ name, file }) => `${name} ${file.path}`).join(" ").toLowerCase();
    return ["", kernel.status].includes(byId("status").value) && words.every((word) => kernel.text.includes(word));
  });
  byId("kernel-count").textContent = counted(chosen.length, "kernel");
  fillTable(byId("kernels-view"), byId("kernels-table").tBodies[0], chosen, pageSize,
    (kernel) => [make("span", {}, badge(kernel.status), make("span", { class: "dim" }, kernel.isExact ? " exact" : "")),
      kernel.name, placeLink(kernel), whyOf(kernel)]);
}

function setUpKernels() {
  if (kernels.length) showKernelCounts();
  if (report.work.length) showWorkList();
  for (const id of ["kernel-filter", "status"]) byId(id).oninput = showKernels;
}

// The file tree. A folder gets its elements when it is first opened.

const newFolder = () => ({ children: new Map(), error: 0, warning: 0 });
const tree = newFolder();

function fillFolder(folder) {
  if (folder.list) return;
  folder.list = folder.element.appendChild(make("ul", {}));
  for (const [name, child] of folder.children) {
    const badges = ["error", "warning"].filter((severity) => child[severity])
      .map((severity) => Object.assign(badge(severity, shown(child[severity])), { title: `${severity}s` }));
    child.element = child.file ? fileLink(child.file, name) : make("details", {}, make("summary", {}, name, ...badges));
    child.element.ontoggle = () => fillFolder(child);
    folder.list.append(make("li", {}, child.element, ...(child.file ? badges : [])));
  }
}

function setUpTree() {
  for (const file of files) {
    let node = tree;
    for (const name of file.path.split("/")) {
      if (!node.children.has(name)) node.children.set(name, newFolder());
      node = node.children.get(name);
      for (const severity of ["error", "warning"]) node[severity] += countOf(file.findings, severity);
    }
    node.file = file;
  }
  tree.element = byId("tree");
  fillFolder(tree);
}

function reveal(file) {
  byId("tree").querySelector("[aria-current]")?.removeAttribute("aria-current");
  let node = tree;
  for (const name of file.path.split("/")) {
    fillFolder(node);
    node.element.open = true;
    node = node.children.get(name);
  }
  node.element.setAttribute("aria-current", "true");
  node.element.scrollIntoView({ block: "nearest" });
}

// The diff.

/** A line, with the words marked that the other side lacks. */
function markedLine(text, other) {
  const wordsOf = (line) => line.split(/(\w+)/);
  const others = new Set(wordsOf(other ?? text));
  return wordsOf(text).map((word) => (others.has(word) ? word : make("mark", {}, word)));
}

function diffRow(row, numbers) {
  const sides = Array.isArray(row) ? row : [row, row];
  return make("tr", {}, ...sides.flatMap((text, side) => [
    make("td", { class: "number" }, text === null ? "" : String(numbers[side]++)),
    Array.isArray(row) && text !== null
      ? make("td", { class: side ? "new" : "old" }, ...markedLine(text, sides[1 - side]))
      : make("td", {}, text ?? ""),
  ]));
}

const findingRow = (finding) => make("tr", { class: `finding ${finding.severity}`, tabindex: 0, "data-line": finding.line },
  make("td", { colspan: 4 }, label(finding), ` ${finding.message} `, findingsLink({ kind: finding.id }, finding.id)));

function showDiff(file, line) {
  const body = make("tbody", {});
  let next = 0;
  const addFindingsUpTo = (last) => {
    while (file.findings[next]?.line <= last) body.append(findingRow(file.findings[next++]));
  };
  for (const [before, after, rows] of file.diff) {
    const numbers = [before, after];
    if (before > 1) body.append(make("tr", { class: "gap" }, make("td", { colspan: 4 }, "\u22ef")));
    for (const row of rows) {
      body.append(diffRow(row, numbers));
      addFindingsUpTo(numbers[0] - 1);
    }
  }
  addFindingsUpTo(Infinity);
  const headings = ["", "CUDA", "", "MUSA"].map((text) => make("th", { scope: "col" }, text));
  const renamed = file.ported === file.path ? "" : ` \u2192 ${file.ported.split("/").pop()}`;
  byId("diff").replaceChildren(make("h2", {}, file.path + renamed),
    make("p", { class: "dim" }, `${counted(file.edits, "edit")}, ${counted(file.findings.length, "finding")}`),
    body.rows.length ? make("table", {}, make("thead", {}, make("tr", {}, ...headings)), body) : "");
  reveal(file);
  scrollTo(0, 0);
  focusRow(body.querySelector(`[data-line="${line}"]`));
}

function focusRow(row) {
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "center" });
}

function stepThroughFindings(step) {
  const rows = [...byId("diff").querySelectorAll(".finding")];
  const at = rows.indexOf(document.activeElement);
  focusRow(rows.at(at < 0 ? Math.min(step, 0) : (at + step) % rows.length));
}

// The address says what is shown, so that Back and bookmarks work.

const views = ["overview", "findings", "files", "kernels"];

function route() {
  const [name, search] = location.hash.slice(1).split("?");
  const view = views.includes(name) ? name : "overview";
  const query = new URLSearchParams(search);
  for (const each of views) {
    byId(`${each}-view`).hidden = each !== view;
    document.querySelector(`header a[href="#${each}"]`).ariaCurrent = each === view ? "page" : null;
  }
  if (view === "findings" && search) {
    for (const id of ["filter", "severity", "kind"]) byId(id).value = query.get(id) ?? "";
    byId("only-new").checked = query.has("new");
  }
  if (view === "findings") showFindings(search ? 0 : listing.page);
  if (view === "kernels" && search) byId("status").value = query.get("status") ?? "";
  if (view === "kernels") showKernels();
  const file = query.has("file") ? files[Number(query.get("file"))] : undefined;
  if (view === "files" && file) showDiff(file, Number(query.get("line")));
}

function goTo(view) {
  history.pushState(null, "", `#${view}`);
  route();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (views[event.key - 1]) goTo(views[event.key - 1]);
  else if (event.key === "n" || event.key === "p") stepThroughFindings(event.key === "n" ? 1 : -1);
  else if (event.key === "/") {
    event.preventDefault();
    goTo("findings");
    byId("filter").focus();
  }
}

function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  system.onchange = () => (dataset.theme = system.matches ? "dark" : "light");
  system.onchange();
  byId("theme").onclick = () => (dataset.theme = dataset.theme === "dark" ? "light" : "dark");
}

document.title = `${report.title}: musaport report`;
byId("title").textContent = report.title;
byId("subtitle").textContent = `CUDA to MUSA, for ${summary.target}`;
byId("diff").append(make("p", { class: "dim" }, "Choose a file to see it beside its port."));
setUpTheme();
showOverview();
setUpKernels();
setUpFindings();
setUpTree();
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
route();
