/** Which controls each task has, and in what order. */
import { GAMES, LOSSES, RACES } from "../examples.js";
import { type Draft, taskOf } from "../job.js";
import type { Control, Editor } from "./control.js";
import { dataControls } from "./data.js";
import { fileControl } from "./file.js";
import { backendControl, exampleMenu } from "./general.js";
import { batchControls, methodControls } from "./methods.js";
import { gameControls, lossField, payoffField, regretControls, selfPlayControls, taskControl } from "./online.js";
import { hasProblem, problemControls } from "./problem.js";
import { ruleControls } from "./rule.js";
import { countControls, effortControls } from "./sample.js";

export interface Group {
  /** `lead` is right above the result. */
  place?: "lead";
  title?: string;
  note?: string;
  /** Each list of controls is on show only where its test holds. */
  parts: [suits: (spec: Draft) => boolean, controls: Control[]][];
}

const isTask =
  (...tasks: string[]) =>
  (spec: Draft): boolean =>
    tasks.includes(taskOf(spec));
const [isRace, isGame, isRegret] = [isTask("estimate"), isTask("equilibrium"), isTask("regret")];

export function groupsFor(editor: Editor): Group[] {
  return [
    {
      place: "lead",
      parts: [
        [isGame, [payoffField(editor)]],
        [isRegret, [lossField(editor)]],
      ],
    },
    {
      parts: [
        [isRace, [exampleMenu(editor, RACES, ["problem", "methods", "metrics"])]],
        [hasProblem, [...problemControls(editor), fileControl(editor), ...countControls(editor)]],
        [isTask("equilibrium", "regret"), [taskControl(editor)]],
        [isGame, [exampleMenu(editor, GAMES, ["payoff", "x", "y"]), ...gameControls(editor)]],
        [isRegret, [exampleMenu(editor, LOSSES, ["losses", "domain"]), ...regretControls(editor)]],
      ],
    },
    { parts: [[isRace, methodControls(editor)]] },
    { title: "Your rule", parts: [[isRace, ruleControls(editor)]] },
    { title: "Noise and mini-batches", parts: [[isRace, [...dataControls(editor), ...batchControls(editor)]]] },
    {
      title: "Self-play",
      note: "It gives the solver its start. Change any of these to see its gap fall.",
      parts: [[isGame, selfPlayControls(editor)]],
    },
    {
      parts: [
        [hasProblem, effortControls(editor)],
        [(): boolean => true, [backendControl(editor)]],
      ],
    },
  ];
}
