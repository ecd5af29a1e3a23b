import { Copy } from "lucide-preact";
import { copy } from "../state/notices";

/** By its name, what each format gives. One that is not ready yet is undefined. */
export function CopyButtons({ formats }: { formats: Record<string, (() => string) | undefined> }) {
  return (
    <div class="row wrap">
      {Object.entries(formats).map(([title, text]) => (
        <button
          key={title}
          class="button"
          aria-label={`Copy as ${title}`}
          disabled={!text}
          onClick={() => text && void copy(text(), title)}
        >
          <Copy size={13} /> {title}
          {!text && " (preparing…)"}
        </button>
      ))}
    </div>
  );
}
