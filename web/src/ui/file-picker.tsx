import { useRef } from "preact/hooks";
import type { Files } from "../state/content";
import { notify, notifyOfError } from "../state/notices";
import { chosenOf, readFiles } from "../state/read-files";

interface ButtonProps {
  label: string;
  folder?: boolean;
  class?: string;
}

export function FileButton({
  label,
  folder = false,
  class: style,
  accept,
  onChosen,
}: ButtonProps & { accept?: string; onChosen: (files: File[]) => Promise<void> }) {
  const input = useRef<HTMLInputElement>(null);
  const choose = () => {
    if (!input.current) return;
    Object.assign(input.current, { value: "", webkitdirectory: folder }).click();
  };
  return (
    <>
      <button class={style} onClick={choose}>
        {label}…
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        accept={accept}
        onChange={({ currentTarget }) => {
          const chosen = Array.from(currentTarget.files ?? []);
          if (chosen.length > 0) onChosen(chosen).catch(notifyOfError);
        }}
      />
    </>
  );
}

interface Props extends ButtonProps {
  /** The files that the chosen ones will join. */
  present?: Files;
  onFiles: (files: Files) => unknown;
}

/** For the files that rules are made of. */
export function FilePicker({ present, onFiles, ...button }: Props) {
  const take = async (chosen: File[]) => {
    const { files, leftOut } = await readFiles(chosen.map(chosenOf), present);
    await onFiles(files);
    if (leftOut) notify(leftOut, true);
  };
  return (
    <FileButton
      {...button}
      accept={button.folder ? undefined : ".stat,.csv,.tsv,.txt,.po,.zip,.xlsx,.ods"}
      onChosen={take}
    />
  );
}
