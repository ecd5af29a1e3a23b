import { ChevronDown } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Card } from "../../ui/parts";

interface Props {
  actions: ComponentChildren;
  busy?: boolean;
  children: ComponentChildren;
}

/** On a phone it is a short pane that scrolls, with a handle that says so and opens it in full. */
export function StatsCard({ actions, busy, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <Card title="Stats" class={`stats numbers ${isOpen ? "open" : ""}`} {...{ actions, busy }}>
      <div class="stack pane">{children}</div>
      <button class="row handle hint" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? "Show fewer" : "Scroll for more, or show all"} <ChevronDown size={14} />
      </button>
    </Card>
  );
}
