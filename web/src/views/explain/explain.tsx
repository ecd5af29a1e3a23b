import { X } from "lucide-preact";
import { useAnswer } from "../../engine/use-answer";
import type { Built } from "../../state/built";
import { membersOf, named, tellingMembers } from "../../state/catalogue";
import { indexOf, memberFor } from "../../state/cells";
import { closeExplanation, explainedOther } from "../../state/navigate";
import { setWork, work } from "../../state/projects";
import { stale } from "../../state/rules";
import { callText } from "../../state/who";
import { Arguments, firstIndex, requiredArguments } from "../../ui/controls";
import { durationText } from "../../ui/format";
import { IconButton, Prose, Status } from "../../ui/parts";
import { Waterfall } from "./waterfall";

export function ExplainPanel({ built }: { built: Built }) {
  const { catalogue, kind } = built;
  const { explain, view, time } = work.value;
  const other = explainedOther.value;
  const members = membersOf(catalogue, kind);
  // Another's is a formula, as a table's column may be.
  const isKnown = other ?? memberFor(catalogue, kind, explain.stat);
  const wanted = isKnown ? explain.stat : (tellingMembers(catalogue, kind)[0] ?? members[0])?.name;
  const asked = other || wanted === undefined ? undefined : memberFor(catalogue, kind, wanted);
  const index = asked && indexOf(asked, wanted ?? "");
  const stat = asked?.name ?? wanted;
  const member = named(members, stat);
  const parameters = member?.context ?? [];
  const usual = member?.cell_count ? firstIndex(catalogue, member) : requiredArguments(catalogue, parameters);
  const context = { ...usual, ...index, ...(isKnown && explain.context) };
  const later = !other && view === "time" && time.now > 0;

  const answer = useAnswer<"explain">(
    stat === undefined
      ? undefined
      : {
          command: "explain",
          ...built.subject,
          ...(other && other.subject),
          ...(later && { after: String(time.now) }),
          stat: callText(stat, context),
          depth: 1,
        },
  );
  const explanation = answer.reply?.ok ? answer.reply : undefined;
  const caption = other?.caption ?? (later ? `After ${durationText(time.now, catalogue.clock)}` : undefined);

  return (
    <aside
      class="card explain"
      aria-label="Explanation"
      aria-busy={answer.busy}
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && closeExplanation()}
    >
      <header>
        <h2>{explanation?.label ?? member?.label ?? stat ?? "Nothing to explain"}</h2>
        {stale.value && <span class="badge warn">Last good numbers</span>}
        <IconButton label="Close the explanation" onClick={closeExplanation}>
          <X size={16} />
        </IconButton>
      </header>
      {explanation && (
        <div class="row wrap numbers">
          <output class="total">{explanation.shown}</output>
          {caption && <span class="badge">{caption}</span>}
          {!explanation.exact && <span class="badge warn">The range is an estimate</span>}
        </div>
      )}
      {member?.doc && (
        <p class="hint">
          <Prose text={member.doc} />
        </p>
      )}
      <Arguments
        catalogue={catalogue}
        parameters={parameters}
        args={context}
        onChange={(changed) => setWork({ explain: { ...explain, stat: stat ?? "", context: changed } })}
      />
      <Status answer={answer} />
      {explanation && <Waterfall explanation={explanation} built={built} />}
    </aside>
  );
}
