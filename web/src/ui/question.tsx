import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";

interface Question {
  text: string;
  choices: string[];
  refusal: string;
  answer: (choice: number) => void;
}

const question = signal<Question | undefined>(undefined);

/** Gives the index of the choice, or -1 for none. */
export const askUser = (text: string, choices: string[], refusal = "Cancel") =>
  new Promise<number>((answer) => {
    question.value?.answer(-1);
    question.value = { text, choices, refusal, answer };
  });

export function QuestionDialog() {
  const dialog = useRef<HTMLDialogElement>(null);
  const asked = question.value;
  useEffect(() => dialog.current?.showModal(), [asked]);
  if (!asked) return null;
  const answer = (choice: number) => {
    dialog.current?.close();
    question.value = undefined;
    asked.answer(choice);
  };
  return (
    <dialog class="question" ref={dialog} aria-label={asked.text} onCancel={() => answer(-1)}>
      <div class="stack tight">
        <p>{asked.text}</p>
        {asked.choices.map((choice, index) => (
          <button key={choice} class="button" onClick={() => answer(index)}>
            {choice}
          </button>
        ))}
        <button class="button" onClick={() => answer(-1)}>
          {asked.refusal}
        </button>
      </div>
    </dialog>
  );
}
