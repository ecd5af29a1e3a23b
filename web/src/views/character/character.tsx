import { useState } from "preact/hooks";
import type { Built } from "../../state/built";
import { work } from "../../state/projects";
import type { Worn } from "../../state/work";
import { Card, Message } from "../../ui/parts";
import { EffectPicker } from "./effect-picker";
import { Inputs } from "./inputs";
import { usePreview } from "./preview";
import { SheetTable } from "./sheet";
import { WornList } from "./worn-list";

export function CharacterView({ built }: { built: Built }) {
  const [pointedAt, pointAt] = useState<Worn>();
  const preview = usePreview(built, pointedAt);
  return (
    <div class="character">
      <Inputs built={built} />
      <div class="stack effects">
        <Card
          title="Effects"
          actions={work.value.character.effects.length > 1 && <span class="hint">Oldest first</span>}
        >
          <WornList built={built} onPoint={pointAt} />
        </Card>
        <EffectPicker built={built} preview={preview} onPoint={pointAt} />
      </div>
      <Card title="Stats" class="stats numbers" actions={<span class="hint">Click a number to see why</span>}>
        {built.sheet ? (
          <SheetTable built={built} sheet={built.sheet} compared={preview?.sheet} />
        ) : (
          <Message tone="loss">{built.failure}</Message>
        )}
      </Card>
    </div>
  );
}
