// Draws each element that has a data-chart from the nearest data-json, which is a part of a REST document.
// Labels are painted on a canvas and tooltips are text nodes, so no name or value is ever read as markup.

const COLOURS = ["#17607a", "#d9822b"];
const GREY = "#b9c3cd";

/** @typedef {(number: number) => string} Format */

/** @type {(options: Intl.NumberFormatOptions) => Format} */
const formatOf = (options) => new Intl.NumberFormat("en-US", options).format;
const count = formatOf({ maximumFractionDigits: 0 });
const decimal = formatOf({ maximumSignificantDigits: 4 });
const percent = formatOf({ style: "percent", maximumFractionDigits: 2 });

/** @type {(name: string, format: Format, nameGap: number, more?: object) => object} */
const axis = (name, format, nameGap, more) => ({ type: "value", name, nameLocation: "middle", nameGap, axisLabel: { formatter: (value) => format(value), hideOverlap: true }, ...more });

/** @type {(names: string[]) => object} */
const labels = (names) => ({ type: "category", data: names, inverse: true, axisTick: { show: false }, axisLabel: { width: 120, overflow: "truncate" } });

/** @type {(describe: (items: any[]) => string) => object} */
const tooltip = (describe) => ({ trigger: "axis", confine: true, formatter: (items) => Object.assign(document.createElement("div"), { innerText: describe(items) }) });

/** @type {(list: string, key: string, name: string, format: Format, random?: (last: number) => number[][]) => (runs: any[]) => object} */
const curve = (list, key, name, format, random) => (runs) => {
  const start = key === "cumulative_lift" ? [] : [[0, 0]];
  const series = runs.map((run) => ({ type: "line", showSymbol: false, name: `${run.model}, run ${run.run}`, data: [...start, ...run[list].map((point) => [point.depth, point[key]])] }));
  const baseline = random ? [{ type: "line", showSymbol: false, name: "At random", color: GREY, lineStyle: { type: "dashed" }, data: random(series[0].data.at(-1)[1]) }] : [];
  return {
    legend: { top: 0, right: 0, icon: "roundRect", itemHeight: 4, itemGap: 8, formatter: (text) => echarts.format.truncateText(text, 260, "12px sans-serif") },
    // A narrow chart has its legend's entries one below the other.
    media: [
      { query: { maxWidth: 760 }, option: { legend: { orient: "vertical" }, grid: { top: 14 + 20 * (series.length + baseline.length) } } },
      { option: { legend: { orient: "horizontal" }, grid: { top: 30 } } },
    ],
    xAxis: axis("Depth: the share of customers, best first", percent, 28, { max: 1 }),
    yAxis: axis(name, format, 58),
    tooltip: tooltip((items) => items.map(({ seriesName, value }) => `${seriesName}, top ${percent(value[0])}: ${format(value[1])}`).join("\n")),
    series: [...series, ...baseline],
  };
};

/** @type {(last: number) => number[][]} */
const diagonal = (last) => [[0, 0], [1, last]];

/** Bars across, the first at the top. @type {(names: string[], name: string, format: Format, series: {name: string, data: any[]}[]) => object} */
const barsAcross = (names, name, format, series) => ({
  legend: { show: series.length > 1, top: 0, right: 0 },
  grid: { left: 4, right: 28, top: 28, bottom: 26, containLabel: true },
  xAxis: axis(name, format, 28, { splitNumber: 3 }),
  yAxis: labels(names),
  tooltip: tooltip((items) => [items[0].name, ...items.map((item) => `${item.seriesName}: ${format(item.value)}`)].join("\n")),
  series: series.map((each) => ({ type: "bar", barMaxWidth: 26, ...each })),
});

/** The strongest inputs come first, and a chart has room for so many. */
const MOST_BARS = 12;

/** @type {Record<string, (json: any) => object>} */
const CHARTS = {
  gain: curve("curve", "gain", "Share of responders", percent, diagonal),
  lift: curve("percentiles", "cumulative_lift", "Cumulative lift", decimal, () => [[0, 1], [1, 1]]),
  profit: curve("curve", "profit", "Profit", count),
  qini: curve("qini", "qini", "Added responders", decimal, diagonal),

  offers: (named) => barsAcross(named.map(([name]) => name), "Money", count, [
    { name: "expected profit", data: named.map(([, offer]) => offer.expected_profit) },
    { name: "spend", data: named.map(([, offer]) => offer.spend) },
  ]),

  reasons(all) {
    const shown = all.slice(0, MOST_BARS);
    const data = shown.map(({ contribution }) => ({ value: contribution, itemStyle: { color: COLOURS[contribution < 0 ? 1 : 0] } }));
    return barsAcross(shown.map(({ input }) => input), "Contribution to the score", decimal, [{ name: "contribution", data }]);
  },

  drivers(all) {
    const shown = all.slice(0, MOST_BARS);
    const several = all.some(({ model }) => model !== all[0].model);
    return barsAcross(shown.map(({ model, input }) => (several ? `${model} ${input}` : input)), "Share of all effects", percent, [{ name: "share", data: shown.map(({ share }) => share) }]);
  },

  histogram: (bins) => ({
    xAxis: { type: "category", name: "Score", nameLocation: "middle", nameGap: 28, data: bins.map((bin) => formatOf({ maximumSignificantDigits: 3 })((bin.from + bin.to) / 2)) },
    yAxis: axis("Customers", count, 58, { minInterval: 1 }),
    tooltip: tooltip(([{ dataIndex }]) => `${decimal(bins[dataIndex].from)} to ${decimal(bins[dataIndex].to)}: ${count(bins[dataIndex].count)} customers`),
    series: { type: "bar", barCategoryGap: "8%", data: bins.map((bin) => bin.count) },
  }),

  waterfall({ start, scored, waterfall }) {
    const steps = [{ step: start, removed: 0, remaining: scored }, ...waterfall];
    const bars = (key, color) => ({ type: "bar", stack: "all", name: key, color, barMaxWidth: 26, data: steps.map((step) => step[key]) });
    return {
      legend: { top: 0, right: 0 },
      grid: { left: 4, right: 28, top: 28, bottom: 26, containLabel: true },
      xAxis: axis("Customers", count, 28, { minInterval: 1, splitNumber: 3 }),
      yAxis: labels(steps.map((step) => step.step)),
      tooltip: tooltip(([{ dataIndex }]) => `${steps[dataIndex].step}\n${count(steps[dataIndex].removed)} removed, ${count(steps[dataIndex].remaining)} remain`),
      series: [bars("remaining", COLOURS[0]), bars("removed", GREY)],
    };
  },

  arms(named) {
    const arms = named.filter(([, arm]) => arm.customers > 0).map(([name, arm]) => ({ name, rate: arm.response_rate, ends: arm.response_rate_interval }));
    const colour = (arm) => (["control", "holdout"].includes(arm.name) ? COLOURS[1] : COLOURS[0]);
    const describe = (arm) => `${arm.name}: ${percent(arm.rate)} (${percent(arm.ends[0])} to ${percent(arm.ends[1])})`;
    return {
      grid: { left: 4, right: 28, top: 10, bottom: 26, containLabel: true },
      xAxis: axis("Response rate", percent, 28),
      yAxis: labels(arms.map((arm) => arm.name)),
      tooltip: tooltip(([{ axisValue }]) => describe(arms.find((arm) => arm.name === axisValue))),
      series: arms.flatMap((arm, row) => [
        { type: "line", color: colour(arm), symbol: "rect", symbolSize: [2, 14], data: arm.ends.map((end) => [end, row]) },
        { type: "scatter", color: colour(arm), symbolSize: 12, data: [[arm.rate, row]] },
      ]),
    };
  },
};

/** @type {(element: HTMLElement) => void} */
function draw(element) {
  const chart = echarts.init(element);
  const json = JSON.parse(element.closest("[data-json]").dataset.json);
  chart.setOption({ animation: false, color: COLOURS, grid: { left: 74, right: 24, top: 30, bottom: 46 }, ...CHARTS[element.dataset.chart](json) });
  const observer = new ResizeObserver(() => {
    if (element.isConnected) {
      chart.resize();
    } else {
      observer.disconnect();
      chart.dispose();
    }
  });
  observer.observe(element);
}

const drawNew = () => [...document.querySelectorAll("[data-chart]")].filter((element) => !echarts.getInstanceByDom(element)).forEach(draw);
document.addEventListener("htmx:afterSettle", drawNew);
drawNew();
