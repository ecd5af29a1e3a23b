import type { Tools } from "statwright";
import { Search } from "../../engine/search";
import { useAnswer, useLastingAnswer } from "../../engine/use-answer";
import type { Built } from "../../state/built";
import { named } from "../../state/catalogue";
import { work } from "../../state/projects";
import { setPart } from "../../state/undo";
import { files as presentFiles, original, selectionOf, type Source } from "../../state/rules";
import { alike } from "../../state/work";
import { CopyButtons } from "../../ui/copy-buttons";
import { counted } from "../../ui/format";
import { Card, Field, PlaceLink, Prose, Status } from "../../ui/parts";
import { OwnCharacter, OwnFormulas } from "./own-character";

const searches = { wiki: new Search<"diff">(), markdown: new Search<"diff">() };

// A side is "edited" or "original", followed by a selection such as "@base" or "+hard_mode".
const isEdited = (side: string) => side.startsWith("edited");

/** What the original lacks, such as a revision written in the page, is taken from the edited rules. */
function sidesOf({ catalogue }: Built, first: Tools.PackSummary, hasEdits: boolean): [string, string][] {
  const { revision, variants } = work.value;
  const has = (list: Tools.Named[], name: string) => !!named(list, name);
  const sideOf = (isOriginal: boolean, selection: string, title: string): [string, string] =>
    isOriginal ? [`original${selection}`, title] : [`edited${selection}`, `${title} (with your edits)`];
  const revisions = catalogue.revisions.toReversed().map(({ name, label, date }) => {
    return sideOf(has(first.revisions, name), `@${name}`, date ? `${date.slice(0, 10)} · ${label}` : label);
  });
  const sides: [string, string][] = [
    ...(hasEdits ? [[`edited${selectionOf(work.value)}`, "Your edits"] satisfies [string, string]] : []),
    ["original", hasEdits ? "The original" : revisions.length > 0 ? "Latest revision" : "The usual rules"],
    ...revisions,
    ...(revisions.length > 0 ? [sideOf(first.revisions.length > 0, "@base", "Before any revision")] : []),
    ...catalogue.variants.map(({ name, label }) => sideOf(has(first.variants, name), `+${name}`, `Variant: ${label}`)),
    [originalOf(first), `The original, ${selectionOf({ revision, variants })}`],
  ];
  return sides.filter(([side], index) => sides.findIndex(([each]) => each === side) === index);
}

/** The original, with as much of what is chosen at the top as it has. */
function originalOf({ revisions, variants }: Tools.PackSummary): string {
  const chosen = work.value;
  const revision = chosen.revision === "base" || named(revisions, chosen.revision) ? chosen.revision : "";
  return `original${selectionOf({ revision, variants: chosen.variants.filter((name) => named(variants, name)) })}`;
}

/** With no edits to compare: the latest revision with the one before it, or else the first variant. */
function usualSides({ catalogue: { revisions, variants } }: Built): [string, string] {
  if (revisions.length > 0) return [`original@${revisions.at(-2)?.name ?? "base"}`, "original"];
  return ["original", variants[0] ? `original+${variants[0].name}` : "original"];
}

function Sentence({ text, subject }: { text: string; subject: string }) {
  const lead = text.startsWith(subject) ? subject : "";
  return (
    <span class="grow">
      <span class="name">{lead}</span>
      {text.slice(lead.length)}
    </span>
  );
}

function Outcome({ outcome: { text, label, rises, falls, same } }: { outcome: Tools.Difference["outcomes"][number] }) {
  const shares = [
    ["gain", rises],
    ["same", same],
    ["loss", falls],
  ] as const;
  return (
    <li class="row">
      <Sentence text={text} subject={/^[^:]{1,60}(?=:)/.exec(text)?.[0] ?? label} />
      <span class="shares" title={`Rises in ${rises}, stays in ${same}, falls in ${falls}`}>
        {shares.map(([tone, count]) => count > 0 && <span key={tone} class={tone} style={{ flexGrow: count }} />)}
      </span>
    </li>
  );
}

const mostListed = 200;

const Rest = ({ count }: { count: number }) =>
  count > mostListed && <li class="hint">A copy has the other {count - mostListed} too.</li>;

export function CompareView({ built }: { built: Built }) {
  const { compare, edits } = work.value;
  const hasEdits = Object.keys(edits).length > 0;
  const { entry = "", files = {} } = original.value ?? {};
  const listed = useAnswer<"list">(hasEdits ? { command: "list", pack: entry, files } : undefined);
  const first = listed.reply?.ok ? listed.reply : built.catalogue;
  const sides = sidesOf(built, first, hasEdits);
  const known = (side?: string) => sides.find(([each]) => each === side)?.[0];
  const [usualOld, usualNew] = hasEdits ? [originalOf(first), `edited${selectionOf(work.value)}`] : usualSides(built);
  const old = known(compare.old) ?? usualOld;
  const now = known(compare.new) ?? usualNew;

  const { translation } = built.source;
  const spoken = translation ? { [translation]: built.files[translation] ?? "" } : {};
  const sourceOf = (side: string): Source => ({
    pack: entry + side.replace(/^[a-z]+/, ""),
    files: { ...(isEdited(side) ? built.files : files), ...spoken },
    translation,
  });
  const [before, after] = [sourceOf(old), sourceOf(now)];
  const request = {
    command: "diff",
    old: before.pack,
    new: after.pack,
    "old-files": before.files,
    files: after.files,
    translation,
  } as const;
  const isAsked = old !== now && !listed.busy;
  const answer = useLastingAnswer(searches.wiki, built.project, isAsked ? { ...request, format: "wiki" } : undefined);
  const difference = answer.reply?.changes && (answer.reply as Tools.Difference);
  // A question of one's own takes the place of all the outcomes, so this one gives the changes at once.
  const outline = useAnswer<"diff">(isAsked && !difference ? { ...request, column: ["0"] } : undefined);
  const changes = difference?.changes ?? outline.reply?.changes;
  // Asked for ahead, so that a copy is made at once.
  const markdown = useLastingAnswer(searches.markdown, built.project, difference && { ...request, format: "markdown" });
  const copyOf = ({ busy, reply }: typeof answer) => (busy || !reply?.text ? undefined : () => reply.text ?? "");

  // A line of the original is another line once its file has been edited.
  const isInEditor = ({ change, file = "" }: Tools.Change) =>
    alike((change === "removed" ? before : after).files[file], presentFiles.value[file]);

  const picker = (label: string, key: "old" | "new", value: string) => (
    <Field label={label}>
      <select
        aria-label={label}
        value={value}
        onChange={({ currentTarget }) => setPart("compare", { old, new: now, [key]: currentTarget.value })}
      >
        {sides.map(([side, title]) => (
          <option key={side} value={side}>
            {title}
          </option>
        ))}
      </select>
    </Field>
  );

  return (
    <div class="split side-first">
      <div class="stack">
        <Card title="Versions">
          {picker("Before", "old", old)}
          {picker("After", "new", now)}
          {!hasEdits && <p class="hint">Edit the rules, and your edits are compared with the original here.</p>}
        </Card>
        {old !== now && built.sheet && <OwnCharacter {...{ built, before, after }} />}
        {old !== now && <OwnFormulas {...{ built, before, after }} />}
      </div>
      <div class="stack">
        <Card
          title="Changes to the rules"
          class="numbers"
          busy={outline.busy}
          actions={difference && <CopyButtons formats={{ Wikitext: copyOf(answer), Markdown: copyOf(markdown) }} />}
        >
          {old === now && <p class="empty">Choose two different versions.</p>}
          {changes?.length === 0 && <p class="hint">No rule differs. Layout, comments and names do not count.</p>}
          <ul class="findings" tabIndex={0}>
            {changes?.slice(0, mostListed).map((change, index) => (
              <li key={index} class="row">
                <Sentence text={change.text} subject={change.subject} />
                {isInEditor(change) && <PlaceLink place={change} />}
              </li>
            ))}
            {changes && <Rest count={changes.length} />}
          </ul>
        </Card>
        {isAsked && !difference && (
          <Card title="Who gains and who loses">
            <Status answer={answer} />
          </Card>
        )}
        {difference && difference.outcomes.length > 0 && (
          <Card
            title="Who gains and who loses"
            class="numbers"
            actions={<span class="hint">{counted(difference.outcomes.length, "outcome")}</span>}
          >
            <ul class="findings" tabIndex={0}>
              {difference.outcomes.slice(0, mostListed).map((outcome, index) => (
                <Outcome key={index} outcome={outcome} />
              ))}
              <Rest count={difference.outcomes.length} />
            </ul>
          </Card>
        )}
        {difference && difference.unmeasured.length > 0 && (
          <Card title="Not measured" class="numbers">
            <ul class="findings" tabIndex={0}>
              {difference.unmeasured.slice(0, mostListed).map(({ text, reason }, index) => (
                <li key={index}>
                  <Prose text={text} />{" "}
                  <span class="hint">
                    (<Prose text={reason} />)
                  </span>
                </li>
              ))}
              <Rest count={difference.unmeasured.length} />
            </ul>
          </Card>
        )}
      </div>
    </div>
  );
}
