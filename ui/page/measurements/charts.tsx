/** Rate and latency over time. uPlot is loaded when the first chart is shown. */
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type uPlot from "uplot";
import { amount, latency } from "../../../report/load-text.ts";
import type { Point } from "../../../verify/load/result.ts";
import { FailureView } from "../base/failure-view.tsx";
import { theme } from "../base/theme.tsx";
import { useAsync } from "../base/use-async.ts";

interface Line {
  key: Exclude<keyof Point, "at">;
  label: string;
  /** One of the page's colours. */
  colour: string;
  dash?: number[];
}

interface ChartProps {
  title: string;
  lines: Line[];
  format(value: number): string;
  points: Point[];
  /** The seconds at the start that are not counted. */
  warmup: number;
}

const HEIGHT = 190;
const FONT = "11px system-ui, sans-serif";
const RATE: Line[] = [
  { key: "perSecond", label: "requests", colour: "blue" },
  { key: "errorsPerSecond", label: "errors", colour: "red", dash: [5, 4] },
];
const LATENCY: Line[] = [
  { key: "p50", label: "p50", colour: "teal" },
  { key: "p99", label: "p99", colour: "violet" },
  { key: "max", label: "max", colour: "amber", dash: [2, 4] },
];

/** A canvas knows no CSS variables, so an element resolves them. */
function resolved(element: HTMLElement, name: string): string {
  element.style.color = `var(--${name})`;
  const { color } = getComputedStyle(element);
  element.style.color = "";
  return color;
}

function optionsFor(element: HTMLElement, { lines, format, warmup }: ChartProps): uPlot.Options {
  const [soft, rule, hover] = ["soft", "rule", "hover"].map((name) => resolved(element, name));
  const axis = {
    stroke: soft,
    font: FONT,
    grid: { stroke: rule, width: 1 },
    ticks: { show: false },
  };
  const short = (value: number): string => format(value).replace(/(\.\d*[1-9])0+ |\.0+ /, "$1 ");
  const shadeWarmup = (plot: uPlot): void => {
    const { left, top, height, width } = plot.bbox;
    plot.ctx.fillStyle = hover!;
    plot.ctx.fillRect(left, top, Math.min(width, plot.valToPos(warmup, "x", true) - left), height);
  };
  return {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [10, 14, 0, 0],
    cursor: { y: false, drag: { x: false, y: false }, sync: { key: "load" } },
    scales: {
      x: { time: false, range: (_plot, _min, max) => [0, max || 1] },
      y: { range: (_plot, _min, max) => [0, (max || 1) * 1.08] },
    },
    axes: [
      { ...axis, size: 26, values: (_plot, ticks) => ticks.map((seconds) => `${seconds} s`) },
      {
        ...axis,
        size: 58,
        values: (_plot, ticks) => ticks.map((value) => value ? short(value) : "0"),
      },
    ],
    hooks: { drawClear: warmup > 0 ? [shadeWarmup] : [] },
    series: [
      { label: "at", value: (_plot, seconds) => seconds === null ? "–" : `${amount(seconds)} s` },
      ...lines.map(({ label, colour, dash }): uPlot.Series => ({
        label,
        dash,
        stroke: resolved(element, colour),
        width: 1.5,
        points: { size: 4, fill: resolved(element, colour) },
        value: (_plot, value) => value === null ? "–" : format(value),
      })),
    ],
  };
}

function Chart(props: ChartProps): VNode {
  const { title, lines, points, warmup } = props;
  const element = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const { value: library, failure } = useAsync(() => import("uplot"), []);
  const data = (): uPlot.AlignedData => [
    points.map(({ at }) => at),
    ...lines.map(({ key }) => points.map((point) => point[key])),
  ];
  useEffect(() => {
    const place = element.current;
    if (!library || !place) return;
    const made = plot.current = new library.default(optionsFor(place, props), data(), place);
    const observer = new ResizeObserver(() =>
      made.setSize({ width: place.clientWidth, height: HEIGHT })
    );
    observer.observe(place);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [library, theme.value, warmup]);
  useEffect(() => plot.current?.setData(data()), [points]);
  return (
    <figure class="box" aria-label={title}>
      <h3>
        {title}
        {warmup > 0 && <span>The warm-up is shaded.</span>}
      </h3>
      {failure ? <FailureView failure={failure} /> : <div ref={element} class="chart" />}
    </figure>
  );
}

export function Charts(props: Pick<ChartProps, "points" | "warmup">): VNode {
  return (
    <div class="charts">
      <Chart title="Requests a second" lines={RATE} format={amount} {...props} />
      <Chart title="Latency" lines={LATENCY} format={latency} {...props} />
    </div>
  );
}
