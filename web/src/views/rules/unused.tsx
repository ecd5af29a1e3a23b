import { appendToRules } from "../../state/arrange-files";
import { entityKinds } from "../../state/catalogue";
import { baseName, folderOf, isRules, isSheet, relative } from "../../state/paths";
import { original, rules } from "../../state/rules";
import { Message } from "../../ui/parts";
import { Picker } from "../../ui/tags";

/** Says that nothing reads a file, and offers the line that would. */
export function Unused({ path }: { path: string }) {
  const entry = original.value?.entry ?? "";
  const catalogue = rules.value?.catalogue;
  const quoted = `"${relative(folderOf(entry), path)}"`;
  const add = (line: string) => appendToRules(line, `\`${line}\``);
  const reading = (form: string) => (each: { name: string }) => {
    const text = `${form} ${each.name} from ${quoted}`;
    return { label: text, text };
  };
  return (
    <Message tone="warn">
      Nothing uses <code>{baseName(path)}</code>, so it changes no number.{" "}
      {isRules(path) && (
        <button class="link" onClick={() => add(`use ${quoted}`)}>
          Add <code>use {quoted}</code> to {baseName(entry)}
        </button>
      )}
      {isSheet(path) && catalogue && (
        <Picker
          label={`Read it in ${baseName(entry)}`}
          groups={[
            ["Each row is a ready-made character", entityKinds(catalogue).map(reading("presets"))],
            ["Each row is an effect", catalogue.effects.filter(({ abstract }) => abstract).map(reading("effects"))],
          ]}
          onPick={add}
        />
      )}
    </Message>
  );
}
