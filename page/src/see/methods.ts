import { inOnePass } from "../aria/pass";
import type { Answer } from "../channel";
import { frameElementOf } from "../frames";
import { type Query, resolve } from "../locate";
import { type Filters, find, inspect } from "./inspect";
import { type PageRequest, seePage } from "./page";
import { placementOf } from "./sight";

export const seeMethods = {
  walk: (request: PageRequest & { target: Query | null }, answer: Answer) =>
    seePage(request.target ? resolve(request.target) : undefined, request, answer),
  inspect: ({ target }: { target: Query }) => inOnePass(() => inspect(resolve(target))),
  find: (filters: Filters) => inOnePass(() => find(filters)),
  placeFrame: ({ frame }: { frame: string }) => placementOf(frameElementOf(frame)),
};
