/** Whether a computed `clip-path` leaves nothing of the element. A shape with `calc()` in it is taken not to. */
export function leavesNothing(path: string, element: Element): boolean {
  const [, shape, values] = /^(inset|polygon|circle|ellipse)\(([^()]*)\)/.exec(path) ?? [];
  if (values === undefined) return false;
  if (shape === "circle" || shape === "ellipse") return /^0(px|%)/.test(values);
  const { width, height } = element.getBoundingClientRect();
  const lengths = values.replace(/ round .*|^[a-z]+, /, "").split(/,? /);
  const pixels = (length: string | undefined, whole: number) =>
    Number.parseFloat(length ?? "") * (length?.endsWith("%") ? whole / 100 : 1);
  if (shape === "inset") {
    const [top, right = top, bottom = top, left = right] = lengths;
    return (
      pixels(top, height) + pixels(bottom, height) >= height ||
      pixels(left, width) + pixels(right, width) >= width
    );
  }
  const isFlat = (axis: number, whole: number) => {
    const places = lengths.filter((_, at) => at % 2 === axis).map((length) => pixels(length, whole));
    return Math.max(...places) - Math.min(...places) < 1;
  };
  return isFlat(0, width) || isFlat(1, height);
}
