// Draws the overview's charts from the data attributes of #series.
"use strict";

function drawChart(name, colorVariable, shape) {
  const container = document.getElementById(name);
  const getColor = (variable) => getComputedStyle(container).getPropertyValue(variable).trim();
  const getSize = () => ({ width: container.clientWidth, height: 150 });
  const readData = () => {
    const series = document.getElementById("series").dataset;
    return [JSON.parse(series.times), JSON.parse(series[name])];
  };
  const formatTime = (seconds, withSeconds) =>
    new Date(seconds * 1000).toLocaleTimeString([], { hourCycle: "h23", timeStyle: withSeconds ? "medium" : "short" });
  const compact = new Intl.NumberFormat([], { notation: "compact" });
  const axis = { stroke: () => getColor("--muted"), font: "11px system-ui, sans-serif", ticks: { show: false } };
  const plot = new uPlot(
    {
      ...getSize(),
      padding: [8, 16, 0, 0],
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      scales: {
        x: { range: (_, min, max) => [min - (max - min) / 100, max + (max - min) / 100] },
        y: { range: (_, min, max) => [0, Math.max(4, max * 1.1)] },
      },
      axes: [
        { ...axis, size: 26, gap: 8, space: 75, grid: { show: false },
          values: (_, times, index, space, step) => times.map((time) => formatTime(time, step < 60)) },
        { ...axis, size: 36, grid: { stroke: () => getColor("--line"), width: 1 },
          incrs: [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) => [1, 2, 5].map((n) => n * 10 ** power)),
          values: (_, counts) => counts.map(compact.format) },
      ],
      series: [
        { label: "at", value: (_, time) => (time == null ? "" : formatTime(time, true)) },
        { label: name, stroke: () => getColor(colorVariable), fill: () => getColor(colorVariable) + shape.opacity, ...shape },
      ],
    },
    readData(),
    container,
  );
  document.addEventListener("refreshed", () => plot.setData(readData()));
  new ResizeObserver(() => plot.setSize(getSize())).observe(container);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw());
}

const bars = { paths: uPlot.paths.bars({ size: [0.75] }), width: 0, opacity: "dd", points: { show: false } };
drawChart("succeeded", "--green", bars);
drawChart("failed", "--red", bars);
drawChart("depth", "--accent", { width: 2, opacity: "26", spanGaps: true, points: { show: true, size: 3 } });
