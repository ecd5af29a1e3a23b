import type { Built } from "../../state/built";
import { work } from "../../state/projects";
import { setPart } from "../../state/undo";
import { Segments } from "../../ui/parts";
import { Solve } from "./solve";
import { Worth } from "./worth";

export function BalanceView({ built }: { built: Built }) {
  const { mode } = work.value.balance;
  const Question = mode === "worth" ? Worth : Solve;
  return (
    <div class="split side-first">
      <Question built={built}>
        <Segments
          label="Kind of question"
          choices={[
            ["worth", "Worth of a point"],
            ["solve", "Solve for a value"],
          ]}
          value={mode}
          onChange={(chosen) => setPart("balance", { mode: chosen })}
        />
      </Question>
    </div>
  );
}
