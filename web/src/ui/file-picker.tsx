import { useRef } from "preact/hooks";
import type { Files } from "../state/content";
import { notify, notifyOfError } from "../state/notices";
import { readFiles } from "../state/read-files";

interface Props {
  label: string;
  folder?: boolean;
  class?: string;
  /** The files that the chosen ones will join. */
  present?: Files;
  onFiles: (files: Files) => unknown;
}

export function FilePicker({ label, folder = false, class: style, present, onFiles }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const choose = () => {
    if (!input.current) return;
    Object.assign(input.current, { value: "", webkitdirectory: folder }).click();
  };
  const take = async (chosen: File[]) => {
    const { files, leftOut } = await readFiles(chosen, present);
    await onFiles(files);
    if (leftOut) notify(leftOut, true);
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
        accept={folder ? undefined : ".stat,.csv,.tsv,.txt,.zip"}
        onChange={({ currentTarget }) => {
          const chosen = Array.from(currentTarget.files ?? []);
          if (chosen.length > 0) take(chosen).catch(notifyOfError);
        }}
      />
    </>
  );
}
