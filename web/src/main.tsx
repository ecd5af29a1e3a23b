import { render } from "preact";
import { App } from "./app";
import { followCharacter } from "./state/built";
import { followFolder } from "./state/folder";
import { followHistory } from "./state/navigate";
import { notifyOfError } from "./state/notices";
import { openFirstProject } from "./state/projects";
import { followRules } from "./state/rules";
import { followGestures } from "./state/undo";
import "./style/base.css";
import "./style/controls.css";
import "./style/layout.css";
import "./style/character.css";
import "./style/explain.css";
import "./style/reports.css";
import "./style/rules.css";

render(<App />, document.getElementById("app") ?? document.body);

openFirstProject().then(() => {
  followRules();
  followCharacter();
  followFolder();
  followGestures();
  followHistory();
}, notifyOfError);
