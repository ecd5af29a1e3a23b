import { ChevronDown } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  /** The edge of the button that its items hang from. */
  align?: "start" | "end";
  children: ComponentChildren;
}

export function Menu({ label, align = "end", children }: Props) {
  const menu = useRef<HTMLDetailsElement>(null);
  const close = () => menu.current?.removeAttribute("open");
  useEffect(() => {
    const closeFromOutside = ({ target }: Event) => menu.current?.contains(target as Node) || close();
    const events = ["pointerdown", "focusin"];
    events.forEach((name) => document.addEventListener(name, closeFromOutside));
    return () => events.forEach((name) => document.removeEventListener(name, closeFromOutside));
  }, []);
  const closeAndReturn = () => {
    close();
    menu.current?.querySelector("summary")?.focus();
  };
  return (
    <details class="menu" ref={menu} onKeyDown={({ key }) => key === "Escape" && closeAndReturn()}>
      <summary class="button">
        {label} <ChevronDown size={14} />
      </summary>
      <div
        class={`menu-items from-${align}`}
        onClick={({ target }) => target instanceof HTMLButtonElement && closeAndReturn()}
      >
        {children}
      </div>
    </details>
  );
}
