import { ChartColumn, Clock, Dices, FileCode, GitCompare, Scale, Trophy, User, X } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { inView, type Built } from "./state/built";
import { draftOf, storageFailed } from "./state/drafts";
import { linked, reconnect } from "./state/folder";
import { explaining, openView } from "./state/navigate";
import { dismiss, messageOf, notice, notifyOfError } from "./state/notices";
import { games, lockText, project, work } from "./state/projects";
import { errors, original, rules, stale } from "./state/rules";
import { views, type View } from "./state/work";
import { TopBar } from "./top-bar";
import { DropZone } from "./ui/drop";
import { IconButton, Message, PlaceLink, Prose } from "./ui/parts";
import { QuestionDialog } from "./ui/question";
import { BalanceView } from "./views/balance/balance";
import { BestView } from "./views/best/best";
import { CharacterView } from "./views/character/character";
import { LeftOut } from "./views/character/left-out";
import { CompareView } from "./views/compare/compare";
import { ExplainPanel } from "./views/explain/explain";
import { OddsView } from "./views/odds/odds";
import { RulesView } from "./views/rules/rules";
import { TablesView } from "./views/tables/tables";
import { TimeView } from "./views/time/time";

const tabs = {
  character: { label: "Character", Icon: User },
  time: { label: "Time", Icon: Clock },
  odds: { label: "Odds", Icon: Dices },
  tables: { label: "Tables", Icon: ChartColumn },
  best: { label: "Best build", Icon: Trophy },
  balance: { label: "Balance", Icon: Scale },
  compare: { label: "Compare", Icon: GitCompare },
  rules: { label: "Rules", Icon: FileCode },
};

const numberViews: Record<Exclude<View, "rules">, FunctionComponent<{ built: Built }>> = {
  character: CharacterView,
  time: TimeView,
  odds: OddsView,
  tables: TablesView,
  best: BestView,
  balance: BalanceView,
  compare: CompareView,
};

function Tabs() {
  const { view, edits } = work.value;
  return (
    <nav class="tabs" aria-label="Views">
      {views.map((name) => {
        const { label, Icon } = tabs[name];
        return (
          <button key={name} aria-current={name === view && "page"} onClick={() => openView(name)}>
            <Icon size={16} />
            {label}
            {name === "rules" && (stale.value || Object.keys(edits).length > 0) && (
              <span class={`dot ${stale.value ? "loss" : ""}`} title={stale.value ? "Has errors" : "Edited"} />
            )}
          </button>
        );
      })}
    </nav>
  );
}

function Warnings() {
  const [first] = errors.value;
  const { lock } = draftOf(project.value);
  return (
    <div class="warnings">
      {stale.value && work.value.view !== "rules" && (
        <Message tone="warn">
          <strong>{rules.value ? "These are the last good numbers." : "There are no numbers yet."}</strong> The rules do
          not load: <Prose text={first?.message} /> {first && <PlaceLink place={first} />}
        </Message>
      )}
      {inView.value && <LeftOut built={inView.value} />}
      {linked.value?.trouble && (
        <Message tone="warn">
          Edits are not reaching the folder {linked.value.folder.name}. {linked.value.trouble}{" "}
          <button class="link" onClick={() => void reconnect().catch(notifyOfError)}>
            Reconnect
          </button>
        </Message>
      )}
      {lock && <Message tone="warn">{lockText(project.value, lock)} What you change here is kept as a copy.</Message>}
      {storageFailed.value && (
        <Message tone="warn">
          This browser could not keep your work. Copy a link, or download the files, before you leave.
        </Message>
      )}
    </div>
  );
}

function CurrentView() {
  const [error, reset] = useErrorBoundary() as [unknown, () => void];
  const { view } = work.value;
  if (error) {
    return (
      <Message tone="loss">
        This view could not be drawn: {messageOf(error)}{" "}
        <button class="link" onClick={reset}>
          Try again
        </button>
      </Message>
    );
  }
  if (view === "rules" && original.value) return <RulesView />;
  if (view === "rules" || !inView.value) return stale.value ? null : <p class="empty">Loading the rules…</p>;
  // The warnings say why there is no character, and these views have nothing to ask without one.
  if (!inView.value.sheet && ["time", "tables", "best", "balance"].includes(view)) return null;
  const Numbers = numberViews[view];
  return <Numbers built={inView.value} />;
}

function Notice() {
  const shown = notice.value;
  const act = () => {
    dismiss();
    shown?.action?.run();
  };
  return (
    <div class="notices" aria-live="polite">
      {shown && (
        <div class={`notice row ${shown.bad ? "loss" : ""}`}>
          <span class="grow">
            <Prose text={shown.text} />
          </span>
          {shown.action && (
            <button class="button" onClick={act}>
              {shown.action.label}
            </button>
          )}
          <IconButton label="Dismiss" onClick={dismiss}>
            <X size={15} />
          </IconButton>
        </div>
      )}
    </div>
  );
}

export function App() {
  const { view } = work.value;
  return (
    <>
      {games.value.length === 0 ? (
        <p class="empty">Starting the engine…</p>
      ) : (
        <div class={`app ${stale.value ? "stale" : ""}`}>
          <TopBar />
          <Tabs />
          <Warnings />
          <div class="panes" key={project.value}>
            <main aria-label={tabs[view].label}>
              <CurrentView key={view} />
            </main>
            {explaining.value && inView.value?.sheet && <ExplainPanel built={inView.value} />}
          </div>
        </div>
      )}
      <Notice />
      <QuestionDialog />
      <DropZone />
    </>
  );
}
