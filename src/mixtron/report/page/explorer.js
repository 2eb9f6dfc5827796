// The table of runs, the chart of the chosen ones' curves, and the comparison of two.
// All text goes in as text nodes, since names come from users.
(() => {
  "use strict";
  const COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"];
  const DASHES = { solid: [], dashed: [7, 4], dotted: [2, 3] };
  const byId = (id) => document.getElementById(id);
  const COLUMNS = ["corpus", "name", "learner", "weights", "summary", "replicate", "metric", "dev", "test", "epochs"];
  const ROWS_AT_ONCE = 300; // laying out thousands would take seconds
  const { runs, settings, claims } = JSON.parse(byId("run-data").textContent);
  const ordered = [...runs];
  let claim = null; // the verdict whose runs alone are shown
  let most = ROWS_AT_ONCE;
  let shown = [];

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
        tooltip: {
          callbacks: {
            title: ([point]) => `epoch ${point.parsed.x}: ${point.parsed.y}`,
            label: (point) => point.dataset.label.match(/.{1,32}(\s|$)|\S{32}/g), // for a phone's width
          },
        },
      },
      scales: {
        x: { type: "linear", ticks: { precision: 0 }, title: { display: true, text: "epoch" } },
        y: { title: { display: true } },
      },
    },
  });

  function rowOf(run) {
    if (!run.row) {
      const onchange = ({ target }) => {
        run.isChosen = target.checked;
        showChosen();
      };
      run.box = element("input", { type: "checkbox", onchange });
      run.box.setAttribute("aria-label", `Choose ${run.run} ${run.weights}`);
      const cell = (key) =>
        typeof run[key] === "number"
          ? element("td", { className: "number" }, run[key].toFixed(key === "epochs" ? 0 : 2))
          : element("td", { className: run[key].length > 30 ? "long" : "" }, run[key]);
      run.row = element("tr", {}, element("td", {}, run.box), ...COLUMNS.map(cell));
    }
    run.box.checked = Boolean(run.isChosen);
    return run.row;
  }

  const wordsOf = (text) => text.toLowerCase().split(/[\s,;:]+/).filter(Boolean);

  // A word that some row has must be whole: shards=10 is not shards=100, nor is mix mixing.
  function matcher(word) {
    for (const run of runs) run.words ??= wordsOf(COLUMNS.slice(0, -3).map((key) => run[key]).join(" "));
    const hasWhole = (run) => run.words.includes(word);
    return /=[\d.]+$/.test(word) || runs.some(hasWhole) ? hasWhole : (run) => run.words.some((own) => own.includes(word));
  }

  // Only the rows that are shown are drawn and compared.
  function show() {
    const matchers = wordsOf(byId("filter").value).map(matcher);
    const found = ordered.filter((run) => matchers.every((matches) => matches(run)) && (!claim || claim.runs.has(run)));
    shown = found.slice(0, most);
    byId("run-table").tBodies[0].replaceChildren(...shown.map(rowOf));
    byId("more").hidden = found.length <= most;
    const part = found.length > most ? `the first ${most} of ` : "";
    byId("count").value = `${part}${found.length} of ${runs.length} rows${claim ? `, behind: ${claim.text}` : ""}`;
    showChosen();
  }

  function sortBy(heading, key) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const { compare } = new Intl.Collator("en", { numeric: true });
    ordered.sort((a, b) => sign * (typeof a[key] === "number" ? a[key] - b[key] : compare(a[key], b[key])));
    show();
  }

  // A curve is named by what sets its run apart from the other chosen ones.
  function nameAmong(run, chosen) {
    const partsOf = (own) => [own.corpus, own.name, own.learner, own.weights, ...own.summary.split(", "), own.replicate];
    const telling = partsOf(run).filter((part) => chosen.some((other) => !partsOf(other).includes(part)));
    return telling.join(", ") || `${run.corpus}, ${run.learner}, ${run.weights}`;
  }

  function showChosen() {
    const chosen = shown.filter((run) => run.isChosen);
    chart.options.scales.y.title.text = `dev ${[...new Set(chosen.map((run) => run.metric))].join(", ")}`;
    byId("legend").replaceChildren(byId("legend").firstElementChild);
    chart.data.datasets = chosen.map((run, index) => {
      const colour = COLOURS[index % COLOURS.length];
      const [style, dash] = Object.entries(DASHES)[index % 3];
      const [label, swatch] = [nameAmong(run, chosen), element("span", { className: "swatch" })];
      Object.assign(swatch.style, { borderTopColor: colour, borderTopStyle: style });
      const onchange = ({ target }) => chart[target.checked ? "show" : "hide"](index);
      const box = element("input", { type: "checkbox", checked: true, onchange });
      byId("legend").append(element("label", {}, box, swatch, label));
      const data = run.curve.split(" ").map((point) => point.split(":").map(Number));
      return { label, data, borderColor: colour, backgroundColor: colour, borderDash: dash, borderWidth: 2, pointRadius: data.length > 1 ? 0 : 4 };
    });
    chart.update();
    byId("comparison").replaceChildren(...(chosen.length === 2 ? comparison(...chosen) : []));
  }

  function comparison(a, b) {
    const [first, second] = [a, b].map((run) => ({ corpus: run.corpus, weights: run.weights, name: run.name, replicate: run.replicate, ...settings[run.settings] }));
    const differing = Object.keys({ ...first, ...second }).filter((key) => first[key] !== second[key]);
    const rows = [
      ...differing.map((key) => [key, first[key] ?? "", second[key] ?? "", ""]),
      ...["dev", "test"].map((key) => [`${key} ${a.metric}`, a[key].toFixed(2), b[key].toFixed(2), (a[key] - b[key]).toFixed(2)]),
    ];
    const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
    const table = element("table", {}, line("th", ["differs in", "A", "B", "A − B"]), ...rows.map((cells) => line("td", cells)));
    const testSet = (run) => `${run.corpus} ${run.replicate.startsWith("fold") && run.replicate}`;
    const file = (run) => `results/runs/${run.run}/test-${run.weights}.txt.gz`;
    const advice =
      testSet(a) === testSet(b)
        ? [element("p", {}, "For a paired test of the difference on test:"), element("pre", {}, `mixtron compare ${file(a)} ${file(b)} --task ${a.task}`)]
        : [element("p", {}, "They were scored on different sentences, so the difference says little.")];
    return [element("h3", {}, "The two chosen runs"), element("div", { className: "scroll" }, table), ...advice];
  }

  function choose(wanted) {
    for (const run of runs) run.isChosen = wanted.includes(run);
    show();
  }

  function showOnly(newClaim) {
    [claim, most, byId("filter").value] = [newClaim, ROWS_AT_ONCE, ""];
  }

  byId("run-table").querySelectorAll("th button").forEach(({ parentElement: heading }, at) => {
    heading.onclick = () => sortBy(heading, COLUMNS[at]);
  });
  byId("filter").oninput = show;
  byId("clear").onclick = () => choose([]);
  byId("reset").onclick = () => {
    showOnly(null);
    show();
  };
  byId("more").onclick = () => {
    most += 3 * ROWS_AT_ONCE;
    show();
  };
  for (const link of document.querySelectorAll("a[data-claim]")) {
    link.onclick = () => {
      const { text, runs: numbers } = claims[link.dataset.claim];
      const behind = numbers.map((number) => runs[number]);
      showOnly({ text, runs: new Set(behind) });
      choose(behind.filter((run) => run.corpus === behind[0].corpus && run.replicate === behind[0].replicate));
    };
  }
  choose(runs.slice(0, 2));
})();
