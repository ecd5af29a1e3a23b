import { Copy } from "lucide-preact";
import type { Tools } from "statwright";
import { ask, reasonOf } from "../engine/ask";
import { notify, notifyOfError } from "../state/notices";
import { download } from "../state/open-files";

const formats = {
  wiki: { title: "Wikitext", extension: "wiki" },
  csv: { title: "CSV", extension: "csv" },
  markdown: { title: "Markdown", extension: "md" },
};
type Format = keyof typeof formats;

async function copyAs(request: Tools.Request<"table" | "diff">, format: Format): Promise<void> {
  const { title, extension } = formats[format];
  const text = ask({ ...request, format }).then((reply) => {
    if (!reply.text) throw new Error(reasonOf(reply));
    return reply.text;
  });
  // A CSV file's byte-order mark would be pasted into the first cell.
  const pasted = text.then((whole) => new Blob([whole.replace(/^\uFEFF/, "")], { type: "text/plain" }));
  try {
    // The clipboard is claimed during the click, as browsers demand, and filled when the engine has answered.
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": pasted })]);
    notify(`${title} copied.`);
  } catch {
    download(`${request.command}.${extension}`, await text);
    notify("The clipboard is not available, so it was downloaded.");
  }
}

export function CopyButtons({ request, offered }: { request: Tools.Request<"table" | "diff">; offered: Format[] }) {
  return (
    <div class="row wrap">
      {offered.map((format) => (
        <button
          key={format}
          class="button"
          aria-label={`Copy as ${formats[format].title}`}
          onClick={() => void copyAs(request, format).catch(notifyOfError)}
        >
          <Copy size={13} /> {formats[format].title}
        </button>
      ))}
    </div>
  );
}
