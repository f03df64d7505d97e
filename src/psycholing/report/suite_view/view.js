((view) => {
  const find = (selector) => view.querySelector(selector);
  const all = (selector) => [...view.querySelectorAll(selector)];
  const data = JSON.parse(find('script[type="application/json"]').textContent);
  const [modelPicker, itemPicker] = all("select");
  const dashes = ["", "6 3", "2 3", "8 3 2 3"];

  // Text is only ever set as textContent, so a stimulus can't become markup.
  function add(parent, tag, attributes = {}, text = "") {
    const element = document.createElementNS(parent.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return parent.appendChild(element);
  }

  function highlight(term) {
    const matches = (condition, region) =>
      Boolean(term) && term.dataset.condition === condition && ["*", region].includes(term.dataset.region);
    for (const cell of all("td[data-region]"))
      cell.classList.toggle("lit", matches(cell.parentNode.dataset.condition, cell.dataset.region));
    for (const other of all(".term")) other.classList.toggle("lit", matches(other.dataset.condition, other.dataset.region));
  }

  // For each condition, the surprisal in each region: one item's, or the mean. Null where there is none.
  function linesFor(model, item) {
    const picked = data.cells.map((cell, i) => [...cell, model.surprisals[i]]).filter(([n]) => item === "mean" || n == item);
    return data.conditions.map((condition) =>
      data.regions.map(([region]) => {
        const values = picked.filter((cell) => cell[1] === condition && cell[2] === region).map((cell) => cell[4]);
        return values.length ? values.reduce((a, b) => a + b) / values.length : null;
      }),
    );
  }

  function drawChart(lines) {
    const chart = find(".chart");
    chart.replaceChildren();
    const values = lines.flat();
    const [least, most] = [Math.min(0, ...values), Math.max(1, ...values)];
    const step = [1, 2, 5, 10, 20, 50, 100].find((size) => (most - least) / size <= 6) || Math.ceil(most / 600) * 100;
    const [bottom, top] = [Math.floor(least / step) * step, Math.ceil(most / step) * step];
    const x = (place) => 50 + ((place + 0.5) * 660) / data.regions.length;
    const y = (value) => 250 - ((value - bottom) / (top - bottom)) * 240;
    for (let value = bottom; value <= top; value += step) {
      add(chart, "path", { class: "grid", d: `M50 ${y(value)}H710` });
      add(chart, "text", { x: 44, y: y(value) + 4, "text-anchor": "end" }, value);
    }
    add(chart, "text", { transform: "translate(12 130) rotate(-90)", "text-anchor": "middle" }, "Surprisal (bits)");
    data.regions.forEach(([, name], place) => add(chart, "text", { x: x(place), y: 272, "text-anchor": "middle" }, name));
    lines.forEach((line, number) => {
      const points = line.flatMap((value, place) => (value === null ? [] : [[x(place), y(value)]]));
      add(chart, "polyline", { points: points.join(" "), ...pen(number) });
      for (const [cx, cy] of points) add(chart, "circle", { cx, cy, r: 3.5, fill: pen(number).stroke });
    });
  }

  const pen = (number) => ({
    fill: "none",
    stroke: data.colours[number % 6],
    "stroke-width": 2,
    "stroke-dasharray": dashes[number % dashes.length],
  });

  function drawValues(lines) {
    const table = find(".values");
    table.replaceChildren();
    const heading = add(add(table, "thead"), "tr");
    for (const name of ["Condition", ...data.regions.map(([, name]) => name)]) add(heading, "th", {}, name);
    const body = add(table, "tbody");
    lines.forEach((line, number) => {
      const row = add(body, "tr", { "data-condition": data.conditions[number] });
      const key = document.createElementNS(find(".chart").namespaceURI, "svg");
      key.setAttribute("style", "width: 30px; height: 8px");
      add(key, "path", { d: "M0 4H24", ...pen(number) });
      add(row, "th").append(key, data.conditions[number]);
      line.forEach((value, place) => add(row, "td", { "data-region": data.regions[place][0] }, value?.toFixed(2) ?? "–"));
    });
  }

  function update() {
    const [model, item] = [data.models[modelPicker.value], itemPicker.value];
    const lines = linesFor(model, item);
    drawChart(lines);
    drawValues(lines);
    const outcomes = model.outcomes.filter(([number]) => number == item);
    find(".verdict").textContent = outcomes
      .map(([, prediction, passed]) => `Prediction ${prediction} ${passed ? "holds" : "fails"} for item ${item}.`)
      .join(" ");
    for (const row of all(".items tbody tr")) row.classList.toggle("picked", row.dataset.item === item);
    const first = find(".picked");
    if (first) find(".items").scrollTop = first.offsetTop - find(".items thead").offsetHeight;
  }

  function fileContent(file) {
    if (file in data.files) return data.files[file];
    const suite = data.name;
    const records = data.models.flatMap(({ name: model, surprisals, outcomes }) =>
      file.startsWith("regions")
        ? data.cells.map(([item, condition, region], i) => ({ model, suite, item, condition, region, surprisal: surprisals[i] }))
        : outcomes.map(([item, prediction, passed]) => ({ model, suite, item, prediction, passed })),
    );
    if (file.endsWith(".json")) return JSON.stringify(records, null, 1);
    const quoted = (value) => (/[",\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
    return [Object.keys(records[0] || {}), ...records.map(Object.values)].map((row) => row.map(quoted) + "\n").join("");
  }

  function download(file) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([fileContent(file)]));
    link.download = `${data.name}-${file}`;
    link.click();
  }

  for (const term of all(".term")) {
    term.onmouseenter = term.onfocus = () => highlight(term);
    term.onmouseleave = term.onblur = () => highlight(find(".term:focus"));
  }
  for (const button of all("button")) button.onclick = () => download(button.dataset.file);
  modelPicker.onchange = itemPicker.onchange = update;
  update();
})(document.currentScript.parentNode);
