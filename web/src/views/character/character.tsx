import { useState } from "preact/hooks";
import type { Tools } from "statwright";
import { useAnswer } from "../../engine/use-answer";
import type { Built } from "../../state/built";
import { whoOf } from "../../state/who";
import type { Worn } from "../../state/work";
import { wearing } from "../../state/worn";
import { Card } from "../../ui/parts";
import { usePreference } from "../../ui/preference";
import { EffectPicker } from "./effect-picker";
import { Inputs } from "./inputs";
import { Unmade } from "./left-out";
import { usePreview } from "./preview";
import { SheetTable } from "./sheet";
import { StatsCard } from "./stats-card";
import { chosenEffects } from "./wardrobe";
import { WornList } from "./worn-list";

export function CharacterView({ built }: { built: Built }) {
  const [pointedAt, pointAt] = useState<Worn>();
  const preview = usePreview(built, pointedAt);
  const [changes, setChanges] = usePreference("changes", ["hidden", "shown"]);
  const fromBase = changes === "shown";
  const bare = whoOf(built.catalogue, wearing(built.catalogue, (built.copy ?? built).character, []));
  const base = useAnswer<"show">(fromBase ? { command: "show", ...built.source, ...bare } : undefined);
  return (
    <div class="character">
      <Inputs built={built} />
      <div class="stack effects">
        <Card title="Effects" actions={chosenEffects(built).length > 1 && <span class="hint">Oldest first</span>}>
          <WornList built={built} onPoint={pointAt} />
        </Card>
        <EffectPicker built={built} preview={preview} onPoint={pointAt} />
      </div>
      <StatsCard
        actions={
          <button
            class="chip"
            title="Beside the same character with no effects"
            aria-pressed={fromBase}
            onClick={() => setChanges(fromBase ? "hidden" : "shown")}
          >
            Changes from the base
          </button>
        }
      >
        {built.sheet ? (
          <SheetTable
            built={built}
            sheet={built.sheet}
            compared={preview?.sheet}
            earlier={base.reply?.members && (base.reply as Tools.Sheet)}
          />
        ) : (
          <Unmade built={built} />
        )}
        {built.sheet && <p class="hint">Click a number to see why.</p>}
      </StatsCard>
    </div>
  );
}
