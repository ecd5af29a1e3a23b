// The command line's own reader of workbooks, as a module that is fetched only when one is opened.
import start from "workbook-reader";
import { contentOf, type Files } from "../state/content";
import { folderOf } from "../state/paths";

/** Each worksheet as CSV. */
export async function sheetsOf(path: string, bytes: Uint8Array): Promise<Files> {
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf)
    throw new Error(`${path} is an .xls workbook, or has a password. Save it as .xlsx without one, or as “CSV UTF-8”.`);
  const sheets: Files = {};
  let failure: string | undefined;
  const reader = await start({
    onSheet: (name, csv) => (sheets[name] = contentOf(csv)),
    onFailure: (message) => (failure = message),
  });
  reader.FS.mkdirTree(`/${folderOf(path)}`);
  reader.FS.writeFile(path, bytes);
  reader.callMain([path]);
  if (failure) throw new Error(failure);
  return sheets;
}
