import { computed, signal } from "@preact/signals";
import { recall, remember } from "./storage";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemDark = signal(system.matches);
system.addEventListener("change", () => (systemDark.value = system.matches));

const chosen = signal(recall("theme"));

export const dark = computed(() => (chosen.value ? chosen.value === "dark" : systemDark.value));
dark.subscribe((isDark) => (document.documentElement.dataset.theme = isDark ? "dark" : "light"));

export function toggleTheme(): void {
  chosen.value = dark.value ? "light" : "dark";
  remember("theme", chosen.value);
}
