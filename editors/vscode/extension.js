// Starts `statwright lsp`, which has all the answers.
const os = require("node:os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

async function start() {
  const command = vscode.workspace.getConfiguration("statwright").get("path") || "statwright";
  client = new LanguageClient(
    "statwright",
    "Statwright",
    // Windows looks for a program in the current folder first, and the workspace may be a stranger's.
    { command, args: ["lsp"], options: { cwd: os.homedir() } },
    {
      documentSelector: [
        { language: "stat", scheme: "file" },
        { language: "stat", scheme: "untitled" },
        { pattern: "**/*.{csv,tsv}", scheme: "file" },
      ],
    },
  );
  try {
    await client.start();
  } catch {
    const advice = `Could not run "${command}". Install Statwright, or say where it is in the setting statwright.path.`;
    if (await vscode.window.showErrorMessage(advice, "Open the setting"))
      await vscode.commands.executeCommand("workbench.action.openSettings", "statwright.path");
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("statwright.path")) void stop().then(start);
    }),
  );
  void start();
};

exports.deactivate = stop;
