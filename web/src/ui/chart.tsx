import {
  BarController,
  BarElement,
  BasicPlatform,
  CategoryScale,
  Chart as ChartJs,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  SubTitle,
  Title,
  Tooltip,
  type ChartConfiguration,
  type ChartItem,
} from "chart.js";
import { useEffect, useRef } from "preact/hooks";
import { copy, notify, notifyOfError } from "../state/notices";
import { download } from "../state/open-files";
import { dark } from "../state/theme";
import { Menu } from "./menu";

ChartJs.register(BarController, BarElement, CategoryScale, Legend, LinearScale);
ChartJs.register(LineController, LineElement, PointElement, SubTitle, Title, Tooltip);
Object.assign(ChartJs.defaults, { animation: false, maintainAspectRatio: false });
Object.assign(ChartJs.defaults.plugins.legend, { position: "bottom" });
Object.assign(ChartJs.defaults.plugins.legend.labels, { boxWidth: 22, boxHeight: 2 });

const seriesColours = 8;
const dashes = [[], [7, 3], [2, 3], [10, 3, 2, 3]];

/** The element whose colours the chart that is being drawn takes. */
let themed = document.documentElement;

export const themeColour = (name: string) => getComputedStyle(themed).getPropertyValue(`--${name}`);

export const seriesColour = (index: number) => themeColour(`series-${index % seriesColours}`);

/** Past the colours that can be told apart, lines differ by their dashes and bars by their hue. */
export function seriesStyle(index: number, count: number, type: "line" | "bar") {
  const needsHues = count > seriesColours * (type === "line" ? dashes.length : 1);
  const colour = needsHues
    ? `hsl(${Math.round(250 + (320 * index) / count)}, 65%, ${index % 2 ? 58 : 42}%)`
    : seriesColour(index);
  const dash = dashes[(needsHues ? index : Math.floor(index / seriesColours)) % dashes.length];
  return { borderColor: colour, backgroundColor: colour, borderWidth: type === "line" ? 2 : 0, borderDash: dash };
}

export const axisTitle = (text: string) => ({ display: true, text });

interface Props {
  title: string;
  /** Under the title: whom it is about. */
  note?: string;
  /** How many entries its legend has. */
  entries?: number;
  /** Without its legend, where the usual will not do. */
  height?: number;
  /** Called again for each theme, so that it can read the colours. */
  configure: () => ChartConfiguration;
}

function takeColours(from: HTMLElement): void {
  themed = from;
  ChartJs.defaults.font.family = getComputedStyle(from).getPropertyValue("--chart-font");
  ChartJs.defaults.color = themeColour("muted");
  ChartJs.defaults.borderColor = themeColour("line");
}

/** A canvas does not wrap its text. */
function linesOf(text: string, width: number): string[] {
  const letters = Math.max(20, Math.floor(width / 7.5));
  return text.match(new RegExp(`\\S.{0,${letters}}(?=\\s|$)|\\S+`, "g")) ?? [];
}

function titled({ title, note, configure }: Props, width: number): ChartConfiguration {
  const { options, ...rest } = configure();
  const plugins = {
    ...options?.plugins,
    title: { display: true, text: linesOf(title, width), color: themeColour("text"), font: { size: 14 }, padding: 4 },
    subtitle: { display: !!note, text: linesOf(note ?? "", 1.15 * width), padding: { bottom: 8 } },
  };
  return { ...rest, options: { ...options, plugins } };
}

const heightOf = ({ entries = 0, height = 330 }: Props, width: number) =>
  height + 22 * Math.ceil((entries * 170) / width);

const paperWidth = 880;

/** Draws it for a white page, whatever the theme. `keep` takes the picture before the chart wipes it. */
function onPaper<T>(props: Props, surface: (height: number) => ChartItem, scale: number, keep: () => T): T {
  const paper = document.body.appendChild(Object.assign(document.createElement("div"), { className: "paper" }));
  try {
    takeColours(paper);
    const { options, plugins = [], ...rest } = titled(props, paperWidth);
    const white = ({ ctx, width, height }: ChartJs) => {
      ctx.fillStyle = "#ffffff";
      ctx.fillRect(0, 0, width, height);
    };
    const chart = new ChartJs(surface(heightOf(props, paperWidth) + 110), {
      ...rest,
      platform: BasicPlatform,
      // With `segment`, lines are drawn without Path2D, which an SVG cannot take.
      options: {
        ...options,
        responsive: false,
        devicePixelRatio: scale,
        layout: { padding: 16 },
        datasets: { line: { segment: {} } },
      },
      plugins: [{ id: "paper", beforeDraw: white }, ...plugins.filter(({ id }) => id !== "now")],
    });
    const picture = keep();
    chart.destroy();
    return picture;
  } finally {
    paper.remove();
    takeColours(document.documentElement);
  }
}

function pngOf(props: Props): Promise<Blob> {
  const canvas = document.createElement("canvas");
  const keep = () =>
    new Promise<Blob>((give, fail) =>
      canvas.toBlob((png) => (png ? give(png) : fail(new Error("The picture could not be made.")))),
    );
  return onPaper(props, (height) => Object.assign(canvas, { width: paperWidth, height }), 2, keep);
}

async function svgOf(props: Props): Promise<string> {
  const { Context } = await import("svgcanvas");
  let context: InstanceType<typeof Context>;
  const surface = (height: number) => {
    context = new Context({ width: paperWidth, height });
    return Object.assign(context, { getContext: () => context });
  };
  return onPaper(props, surface, 1, () => {
    const svg = context.getSvg();
    svg.setAttribute("viewBox", `0 0 ${paperWidth} ${svg.getAttribute("height") ?? ""}`);
    svg.removeAttribute("xmlns");
    return new XMLSerializer().serializeToString(svg);
  });
}

async function copyPng(props: Props): Promise<void> {
  if (!isSecureContext) throw new Error("A page without HTTPS cannot copy a picture. Save it instead.");
  await navigator.clipboard.write([new ClipboardItem({ "image/png": pngOf(props) })]);
  notify("PNG copied.");
}

export function Chart(props: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const isDark = dark.value;
  useEffect(() => {
    const frame = canvas.current?.parentElement;
    if (!canvas.current || !frame) return;
    takeColours(document.documentElement);
    frame.style.height = `${heightOf(props, frame.clientWidth)}px`;
    const chart = new ChartJs(canvas.current, titled(props, frame.clientWidth));
    return () => chart.destroy();
  }, [props, isDark]);

  const name = props.title
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim()
    .slice(0, 80);
  const actions = {
    "Save as SVG": async () => download(`${name}.svg`, await svgOf(props)),
    "Save as PNG": async () => download(`${name}.png`, await pngOf(props)),
    "Copy as SVG": async () => copy(await svgOf(props), "SVG"),
    "Copy as PNG": () => copyPng(props),
  };
  return (
    <div class="stack tight">
      <div class="chart">
        <canvas ref={canvas} role="img" aria-label={props.title} />
      </div>
      <div class="push">
        <Menu label="Picture">
          {Object.entries(actions).map(([label, act]) => (
            <button key={label} onClick={() => void act().catch(notifyOfError)}>
              {label}
            </button>
          ))}
        </Menu>
      </div>
    </div>
  );
}
