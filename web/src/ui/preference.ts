import { useState } from "preact/hooks";
import { recall, remember } from "../state/storage";

/** A choice that this browser keeps for every game. The first is the usual one. */
export function usePreference<const T extends string>(key: string, choices: [T, ...T[]]): [T, (choice: T) => void] {
  const [chosen, setChosen] = useState(() => choices.find((each) => each === recall(key)) ?? choices[0]);
  const choose = (choice: T) => {
    remember(key, choice);
    setChosen(choice);
  };
  return [chosen, choose];
}
