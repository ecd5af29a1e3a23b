import type { Tools } from "statwright";
import { errorsOf } from "../engine/ask";
import type { SearchState } from "../engine/search";
import { Message, Problem, Working } from "./parts";

export function SearchStatus<C extends Tools.Command, About>({
  of,
}: {
  of: SearchState<C, About> & { isOutdated: boolean };
}) {
  return (
    <>
      {of.cancel && <Working progress={of.progress} onCancel={of.cancel} />}
      {of.failure && <Message tone="warn">{of.failure}</Message>}
      {of.isOutdated && (
        <Message tone="warn">The goal, the character or the rules have changed since this search.</Message>
      )}
      {of.reply && errorsOf(of.reply).map((diagnostic) => <Problem diagnostic={diagnostic} />)}
    </>
  );
}
