import type { ChartConfiguration, Plugin } from "chart.js";
import { RotateCcw, SkipForward } from "lucide-preact";
import type { Tools } from "statwright";
import { useAnswer } from "../../engine/use-answer";
import type { Built } from "../../state/built";
import { numericMembers, tellingMembers } from "../../state/catalogue";
import { work } from "../../state/projects";
import { setPart } from "../../state/undo";
import { axisTitle, Chart, seriesStyle, themeColour } from "../../ui/chart";
import { durationText, listText } from "../../ui/format";
import { Card, IconButton, Message, PlaceLink, Status } from "../../ui/parts";
import { Picker } from "../../ui/tags";
import { characterText } from "../character/labels";
import { SheetTable } from "../character/sheet";
import { StatsCard } from "../character/stats-card";
import { curveOf, fromNow, lifetimesOf, linesOf, type Lifetime } from "./history";

type Clock = Tools.Catalogue["clock"];

const spans = { turns: [10, 20, 40, 100, 400, 1000, 10000], seconds: [10, 30, 60, 300, 1200, 3600, 14400, 86400] };
const strides = { turns: [1, 10], seconds: [1, 60] };
const mostLines = 200;

/** The shortest span that sees every timed effect out. */
function naturalSpan(clock: Clock, sheet?: Tools.Sheet): number {
  const longest = Math.max(0, ...(sheet?.effects ?? []).map(({ remaining }) => remaining ?? 0)) || 50;
  return spans[clock].find((span) => span > longest) ?? longest;
}

const nowLine = (now: number): Plugin => ({
  id: "now",
  afterDatasetsDraw({ ctx, scales, chartArea }) {
    ctx.fillStyle = themeColour("text");
    ctx.fillRect((scales.x?.getPixelForValue(now) ?? 0) - 0.5, chartArea.top, 1, chartArea.height);
  },
});

function chartOf(run: Tools.Run, members: Tools.Member[], clock: Clock, now: number): ChartConfiguration {
  const tick = (time: string | number) => (clock === "turns" ? time : durationText(Number(time), clock));
  return {
    type: "line",
    data: {
      datasets: members.map(({ name, label, percent }, index) => ({
        label: percent ? `${label} (%)` : label,
        data: curveOf(run, name).map(({ x, y }) => ({ x, y: percent ? 100 * y : y })),
        pointRadius: 0,
        ...seriesStyle(index, members.length, "line"),
      })),
    },
    options: {
      interaction: { mode: "nearest", intersect: false },
      plugins: { tooltip: { callbacks: { title: ([item]) => durationText(item?.parsed.x ?? 0, clock) } } },
      scales: {
        x: {
          type: "linear",
          min: 0,
          max: run.time,
          ticks: {
            stepSize: run.time / (clock === "turns" ? 10 : run.time % 3 ? 5 : 6),
            maxRotation: 0,
            callback: tick,
          },
          title: axisTitle(clock === "turns" ? "Turns" : "Time"),
        },
        y: {
          grace: "5%",
          title: axisTitle(members.length > 2 ? "Value" : listText(members.map(({ label }) => label))),
        },
      },
    },
    plugins: [nowLine(now)],
  };
}

function Lifetimes({
  lifetimes,
  span,
  now,
  clock,
}: {
  lifetimes: Lifetime[];
  span: number;
  now: number;
  clock: Clock;
}) {
  const share = (time: number) => `${(100 * time) / span}%`;
  return (
    <ul class="lifetimes" aria-label="Effects over time">
      {lifetimes.slice(0, mostLines).map(({ label, start, end, phases }, index) => (
        <li key={index} class={now < start || (end !== undefined && now >= end) ? "idle" : ""}>
          <span>{label}</span>
          <div class="track">
            {[start, ...phases].map((from, phase) => (
              <div
                key={phase}
                class={`bar ${end === undefined ? "base" : "whole"}`}
                style={{ left: share(from), width: `calc(${share((phases[phase] ?? end ?? span) - from)} - 2px)` }}
              />
            ))}
            <div class="now" style={{ left: share(now) }} />
          </div>
          <span class="hint">{end === undefined ? "goes on" : `until ${durationText(end, clock)}`}</span>
        </li>
      ))}
    </ul>
  );
}

function Log({ lines, now, clock }: { lines: Tools.Happening[]; now: number; clock: Clock }) {
  if (lines.length === 0)
    return <p class="hint">Nothing happens in this time. Add an effect that runs out, or look further ahead.</p>;
  return (
    <ol class="log" tabIndex={0}>
      {lines.slice(0, mostLines).map((line, index) => (
        <li key={index} class={line.time > now ? "muted" : ""}>
          <span>
            {line.time !== lines[index - 1]?.time && (
              <button class="link" onClick={() => setPart("time", { now: line.time })}>
                {durationText(line.time, clock)}
              </button>
            )}
          </span>
          <span class={line.what === "fault" ? "loss" : line.what === "changed" ? "" : "name"}>
            {line.text}
            {line.what === "fault" && `: ${line.why}`}
          </span>
          <PlaceLink place={line} />
        </li>
      ))}
      {lines.length > mostLines && <li class="hint">and {lines.length - mostLines} more</li>}
    </ol>
  );
}

export function TimeView({ built }: { built: Built }) {
  const { catalogue, subject, kind } = built;
  const { clock } = catalogue;
  const { now, stats, span: chosenSpan } = work.value.time;
  const span = Math.max(chosenSpan || naturalSpan(clock, built.sheet), spans[clock].find((each) => each >= now) ?? now);
  const played = useAnswer<"run">({ command: "run", ...subject, scenario: `wait ${span}` });
  const shown = useAnswer<"show">({ command: "show", ...subject, after: String(now) });
  const whole = played.reply?.timeline && (played.reply as Tools.Run);
  const run = whole && built.character.saved ? fromNow(whole, built.character.base, built.sheet?.time ?? 0) : whole;
  const lines = run ? linesOf(run).filter(({ what, name }) => what !== "handled" || name !== kind) : [];

  const members = numericMembers(catalogue, kind);
  const moving = members.filter((member) => lines.some(({ what, name }) => what === "changed" && name === member.name));
  const usual = (moving.length > 0 ? moving : tellingMembers(catalogue, kind)).slice(0, 4).map(({ name }) => name);
  const drawn = stats ?? usual;
  const toggle = (name: string) =>
    setPart("time", { stats: drawn.includes(name) ? drawn.filter((each) => each !== name) : [...drawn, name] });
  const goTo = (time: number) => setPart("time", { now: time });
  const next = lines.find(({ time }) => time > now);

  return (
    <div class="time">
      <Card title="Clock" class="clock-card" actions={<output class="clock">{durationText(now, clock)}</output>}>
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={durationText(now, clock)}
          max={span}
          step={span > 600 ? 10 : 1}
          value={now}
          style={{ "--filled": `${(100 * now) / span}%` }}
          onInput={({ currentTarget }) => goTo(currentTarget.valueAsNumber)}
        />
        <div class="row wrap">
          <IconButton label="Back to the start" disabled={now === 0} onClick={() => goTo(0)}>
            <RotateCcw size={15} />
          </IconButton>
          {strides[clock].map((stride) => (
            <button key={stride} class="button" onClick={() => goTo(now + stride)}>
              +{durationText(stride, clock)}
            </button>
          ))}
          <button class="button" disabled={!next} onClick={() => next && goTo(next.time)}>
            <SkipForward size={14} /> Next change
          </button>
          <select
            class="fit push"
            aria-label="Look ahead"
            value={span}
            onChange={({ currentTarget }) => {
              const chosen = Number(currentTarget.value);
              setPart("time", { span: chosen, now: Math.min(now, chosen) });
            }}
          >
            {[...new Set([...spans[clock], span])].map((each) => (
              <option key={each} value={each}>
                Over {durationText(each, clock)}
              </option>
            ))}
          </select>
        </div>
      </Card>
      <StatsCard busy={shown.busy} actions={<span class="hint">After {durationText(now, clock)}</span>}>
        <Status answer={shown} />
        {shown.reply?.members && <SheetTable built={built} sheet={shown.reply as Tools.Sheet} earlier={built.sheet} />}
      </StatsCard>
      <div class="stack course">
        <Card title="Timeline" class="numbers" busy={played.busy}>
          <Status answer={played} />
          {played.reply?.diagnostics.map(
            ({ severity, line, message }) =>
              severity === "warning" && !line && <Message tone="warn">{message}</Message>,
          )}
          {run && (
            <>
              <Chart
                title="Stats over time"
                note={characterText(built, built.character)}
                entries={drawn.length}
                configure={() =>
                  chartOf(
                    run,
                    members.filter(({ name }) => drawn.includes(name)),
                    clock,
                    now,
                  )
                }
              />
              <div class="row wrap" role="group" aria-label="Stats to draw">
                {members
                  .filter(
                    (member) => moving.includes(member) || drawn.includes(member.name) || usual.includes(member.name),
                  )
                  .map(({ name, label }) => (
                    <button key={name} class="chip" aria-pressed={drawn.includes(name)} onClick={() => toggle(name)}>
                      {label}
                    </button>
                  ))}
                <span>
                  <Picker
                    label="Draw another"
                    groups={[
                      [
                        "Stats",
                        members
                          .filter(({ name }) => !drawn.includes(name))
                          .map(({ name, label }) => ({ label, text: name })),
                      ],
                    ]}
                    onPick={toggle}
                  />
                </span>
              </div>
              <Lifetimes lifetimes={lifetimesOf(run)} span={run.time} now={Math.min(now, run.time)} clock={clock} />
            </>
          )}
        </Card>
        <Card title="What happens" class="numbers">
          {run && <Log lines={lines} now={now} clock={clock} />}
        </Card>
      </div>
    </div>
  );
}
