import { useRef } from "preact/hooks";
import { notifyOfError } from "../state/notices";
import { readFiles } from "../state/open-files";
import type { Texts } from "../state/work";

interface Props {
  label: string;
  folder?: boolean;
  class?: string;
  onFiles: (files: Texts) => void;
}

export function FilePicker({ label, folder = false, class: style, onFiles }: Props) {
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
        accept={folder ? undefined : ".stat,.csv,.zip"}
        onChange={({ currentTarget }) => {
          const chosen = Array.from(currentTarget.files ?? []);
          if (chosen.length > 0) readFiles(chosen).then(onFiles).catch(notifyOfError);
        }}
      />
    </>
  );
}
