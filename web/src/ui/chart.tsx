import {
  BarController,
  BarElement,
  CategoryScale,
  Chart as ChartJs,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
  type ChartConfiguration,
} from "chart.js";
import { useEffect, useRef } from "preact/hooks";
import { dark } from "../state/theme";

ChartJs.register(BarController, BarElement, CategoryScale, Legend, LinearScale);
ChartJs.register(LineController, LineElement, PointElement, Tooltip);
Object.assign(ChartJs.defaults, { animation: false, maintainAspectRatio: false });
Object.assign(ChartJs.defaults.plugins.legend.labels, { usePointStyle: true, boxWidth: 7, boxHeight: 7 });
ChartJs.defaults.font.family = "Inter, system-ui, sans-serif";

const seriesColours = 8;

export const themeColour = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

export const seriesColour = (index: number) => themeColour(`series-${index % seriesColours}`);

interface Props {
  label: string;
  /** Called again when the theme changes, so that it can read the colours. */
  configure: () => ChartConfiguration;
}

export function Chart({ label, configure }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const isDark = dark.value;
  useEffect(() => {
    if (!canvas.current) return;
    ChartJs.defaults.color = themeColour("muted");
    ChartJs.defaults.borderColor = themeColour("line");
    const chart = new ChartJs(canvas.current, configure());
    return () => chart.destroy();
  }, [configure, isDark]);
  return (
    <div class="chart">
      <canvas ref={canvas} role="img" aria-label={label} />
    </div>
  );
}
