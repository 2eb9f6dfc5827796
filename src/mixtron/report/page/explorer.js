// The table of runs, the chart of the chosen ones' curves, and the comparison of two.
// All text goes in as text nodes, since names come from users.
(() => {
  "use strict";
  const COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"];
  const DASHES = { solid: [], dashed: [7, 4], dotted: [2, 3] };
  const byId = (id) => document.getElementById(id);
  const runs = JSON.parse(byId("run-data").textContent);
  let claim = null; // the verdict whose runs alone are shown

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const chart = new Chart(byId("curves"), {
    type: "line",
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "nearest", intersect: false },
      elements: { point: { radius: 0, hoverRadius: 5 } },
      plugins: {
        legend: { display: false },
        tooltip: { callbacks: { title: ([point]) => `epoch ${point.parsed.x}` } },
      },
      scales: {
        x: { type: "linear", ticks: { precision: 0 }, title: { display: true, text: "epoch" } },
        y: { title: { display: true, text: "dev score" } },
      },
    },
  });

  function addRow(run) {
    run.box = element("input", { type: "checkbox", onchange: showChosen });
    run.box.setAttribute("aria-label", `Choose ${run.id}`);
    const texts = [run.corpus, run.learner, run.weights, run.summary, run.replicate, run.metric];
    const numbers = [run.dev.toFixed(2), run.test.toFixed(2), run.epochs];
    run.words = texts.join(" ").toLowerCase();
    run.row = element(
      "tr",
      {},
      element("td", {}, run.box),
      ...texts.map((text) => element("td", { className: text === run.summary ? "long" : "" }, text)),
      ...numbers.map((number) => element("td", { className: "number" }, number)),
    );
    byId("run-table").tBodies[0].append(run.row);
  }

  function filter() {
    const wanted = byId("filter").value.toLowerCase().split(/\s+/);
    // A word that ends in a number must end there: shards=10 is not shards=100.
    const has = (run, word) =>
      /=\d+$/.test(word) ? run.words.split(/[ ,]+/).includes(word) : run.words.includes(word);
    for (const run of runs) {
      run.row.hidden = !(wanted.every((word) => has(run, word)) && (!claim || claim.runs.has(run.id)));
    }
    const shown = runs.filter((run) => !run.row.hidden).length;
    byId("count").value = `${shown} of ${runs.length} rows${claim ? `, behind: ${claim.text}` : ""}`;
  }

  // A curve is named by what sets its run apart from the other chosen ones.
  function nameAmong(run, chosen) {
    const partsOf = (own) => [own.corpus, own.learner, own.weights, ...own.summary.split(", "), own.replicate];
    const telling = partsOf(run).filter((part) => chosen.some((other) => !partsOf(other).includes(part)));
    return telling.join(", ") || `${run.corpus}, ${run.learner}, ${run.weights}`;
  }

  function showChosen() {
    const chosen = runs.filter((run) => run.box.checked);
    byId("legend").replaceChildren(byId("legend").firstElementChild);
    chart.data.datasets = chosen.map((run, index) => {
      const colour = COLOURS[index % COLOURS.length];
      const [style, dash] = Object.entries(DASHES)[index % 3];
      const [label, swatch] = [nameAmong(run, chosen), element("span", { className: "swatch" })];
      Object.assign(swatch.style, { borderTopColor: colour, borderTopStyle: style });
      const onchange = ({ target }) => chart[target.checked ? "show" : "hide"](index);
      const box = element("input", { type: "checkbox", checked: true, onchange });
      byId("legend").append(element("label", {}, box, swatch, label));
      const data = run.curve.map(([x, y]) => ({ x, y }));
      return { label, data, borderColor: colour, backgroundColor: colour, borderDash: dash, borderWidth: 2, pointRadius: data.length > 1 ? 0 : 4 };
    });
    chart.update();
    byId("comparison").replaceChildren(...(chosen.length === 2 ? comparison(...chosen) : []));
  }

  function comparison(a, b) {
    const [first, second] = [a, b].map((run) => ({ corpus: run.corpus, weights: run.weights, replicate: run.replicate, ...run.settings }));
    const differing = Object.keys({ ...first, ...second }).filter((key) => first[key] !== second[key]);
    const rows = [
      ...differing.map((key) => [key, first[key] ?? "", second[key] ?? "", ""]),
      ...["dev", "test"].map((key) => [key, a[key].toFixed(2), b[key].toFixed(2), (a[key] - b[key]).toFixed(2)]),
    ];
    const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
    const table = element("table", {}, line("th", ["differs in", "A", "B", "A − B"]), ...rows.map((cells) => line("td", cells)));
    const advice =
      a.testSet === b.testSet
        ? [element("p", {}, "For a paired test of the difference on test:"), element("pre", {}, `mixtron compare ${a.predictions} ${b.predictions} --task ${a.task}`)]
        : [element("p", {}, "They were scored on different sentences, so the difference says little.")];
    return [element("h3", {}, "The two chosen runs"), element("div", { className: "scroll" }, table), ...advice];
  }

  function choose(wanted) {
    for (const run of runs) run.box.checked = wanted.includes(run);
    showChosen();
  }

  function showOnly(newClaim) {
    claim = newClaim;
    byId("filter").value = "";
    filter();
  }

  runs.forEach(addRow);
  Tablesort.extend("number", () => false, (a, b) => b - a);
  new Tablesort(byId("run-table"));
  byId("filter").oninput = filter;
  byId("reset").onclick = () => showOnly(null);
  byId("clear").onclick = () => choose([]);
  for (const link of document.querySelectorAll("a[data-runs]")) {
    link.onclick = () => {
      showOnly({ text: link.dataset.claim, runs: new Set(link.dataset.runs.split("|")) });
      const shown = runs.filter((run) => !run.row.hidden);
      choose(shown.filter((run) => run.corpus === shown[0].corpus && run.replicate === shown[0].replicate));
    };
  }
  filter();
  choose(runs.slice(0, 2));
})();
