// Answers the agent's questions about an element.

import { getter, keys, listenTo, quietly, stringify } from "./builtins";
import { componentOf } from "./component";
import { encode } from "./encode";
import { hears } from "./handlers";
import { defaultsOf } from "./internals";
import { describe, port, send } from "./port";
import { QUESTION, type Question } from "./protocol";

const relatedTargetOf = getter(FocusEvent.prototype, "relatedTarget");

const ANSWERS: Record<Question, (element: Element) => string> = {
  component: (element) => stringify(componentOf(element)),
  internals: (element) => stringify(defaultsOf(element)),
  readsOnKeyUp: (element) => stringify(hears(element, "keyup") && !hears(element, "input")),
  properties: (element) => {
    const own: Record<string, unknown> = {};
    for (const name of keys(element)) own[name] = quietly(() => element[name as keyof Element]);
    return encode(own, { depth: 1, entries: 500 }, describe);
  },
};

export function answerQuestions(): void {
  for (const question of keys(ANSWERS) as Question[]) {
    listenTo(port, QUESTION + question, (event) => {
      const json = quietly(() => ANSWERS[question](relatedTargetOf(event) as Element));
      send({ type: "answer", json: json ?? "null" });
    });
  }
}
