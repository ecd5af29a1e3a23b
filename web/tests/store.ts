// The page's IndexedDB store, as docs/workbench.md describes it.
import type { Page } from "@playwright/test";

/** Gives a project's JSON, after replacing it if `json` is given. */
export const stored = (page: Page, id: string, json?: string) =>
  page.evaluate(
    ([key, value]) =>
      new Promise<string | undefined>((resolve) => {
        const opening = indexedDB.open("statwright");
        opening.onsuccess = () => {
          const transaction = opening.result.transaction("work", "readwrite");
          if (value !== undefined) transaction.objectStore("work").put(value, key);
          const reading = transaction.objectStore("work").get(key);
          transaction.oncomplete = () => resolve(reading.result as string | undefined);
        };
      }),
    [id, json] as const,
  );

/** Holds up every tab's saves until the function that it gives is called, so that their changes are concurrent. */
export async function stallSaves(page: Page): Promise<() => Promise<void>> {
  const stall = await page.evaluateHandle(
    () =>
      new Promise<{ over: boolean }>((resolve) => {
        const state = { over: false };
        const opening = indexedDB.open("statwright");
        opening.onsuccess = () => {
          const store = opening.result.transaction("work", "readwrite").objectStore("work");
          const keepBusy = () => {
            store.count().onsuccess = () => {
              resolve(state);
              if (!state.over) keepBusy();
            };
          };
          keepBusy();
        };
      }),
  );
  return () => stall.evaluate((state) => void (state.over = true));
}
