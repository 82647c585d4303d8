// Whether text stands out from what is behind it.

import { generatedBy } from "../aria/generated";
import { matches } from "../aria/native";
import { perPass } from "../aria/pass";
import { Aspect, DARK, PALE, styleOf } from "../aria/styles";
import { flatClosest, flatParent } from "../dom";

type Rgba = readonly [red: number, green: number, blue: number, alpha: number];

const SMALLEST_LEGIBLE_PX = 4;
/** Colours whose channels all differ by less than this look the same. */
const NOTICEABLE = 14;
const ANY = Aspect.ink | Aspect.background;
const MILD = Aspect.darkInk | Aspect.paleBackground;
const PAINTED = "img, picture, video, canvas, svg, iframe";

let converter: OffscreenCanvasRenderingContext2D | null | undefined;

const parse = perPass((color: string): Rgba => {
  const [red = 0, green = 0, blue = 0, alpha = 1] = color.match(/[\d.]+/g)?.map(Number) ?? [];
  if (color.startsWith("rgb")) return [red, green, blue, alpha];
  // Other colour spaces keep their notation when computed; painting converts them.
  converter ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!converter) return [0, 0, 0, 1];
  converter.globalCompositeOperation = "copy";
  converter.fillStyle = color;
  converter.fillRect(0, 0, 1, 1);
  const [r = 0, g = 0, b = 0, a = 0] = converter.getImageData(0, 0, 1, 1).data;
  return [r, g, b, a / 255];
});

export function alphaOf(color: string): number {
  return parse(color)[3];
}

function over(top: Rgba, bottom: Rgba): Rgba {
  const mix = (channel: 0 | 1 | 2) => top[channel] * top[3] + bottom[channel] * (1 - top[3]);
  return [mix(0), mix(1), mix(2), 1];
}

export function isRed(source: Element | Text): boolean {
  const element = source instanceof Element ? source : flatParent(source);
  const [red = 0, green = 0, blue = 0] = element ? parse(styleOf(element).color) : [];
  return red > 150 && green < red * 0.45 && blue < red * 0.5;
}

function isDrawnDark(root: Element): boolean {
  const { colorScheme } = styleOf(root);
  const declared = document.head?.querySelector("meta[name=color-scheme i]")?.getAttribute("content");
  const schemes = colorScheme === "normal" ? (declared ?? "") : colorScheme;
  return (
    /dark/i.test(schemes) && (!/light/i.test(schemes) || matchMedia("(prefers-color-scheme: dark)").matches)
  );
}

/** The colour and size of text, and the colour behind it, from some element down. */
export class Ink {
  private verdict: "legible" | "blends" | "illegible" | undefined;
  /** Dark on pale, which rules that set only such colours cannot spoil. They then need no reading. */
  private plain: boolean | undefined;
  private fill: Rgba | undefined;
  private known: { background: Rgba | undefined } | undefined;

  private constructor(
    private readonly element: Element,
    private readonly outer: Ink | undefined,
    private readonly paints: boolean,
    private readonly pseudoStyle?: CSSStyleDeclaration,
  ) {}

  static ofPage(background: string | undefined): Ink {
    const root = document.documentElement;
    const ink = new Ink(root, undefined, false);
    ink.known = {
      background: background && !isDrawnDark(root) ? parse(background) : undefined,
    };
    return ink;
  }

  inside(element: Element, aspects: number): Ink {
    if (!(aspects & (ANY | MILD))) return this;
    const staysPlain = !(aspects & ANY) && this.isPlain();
    const paints = (aspects & (Aspect.background | Aspect.paleBackground)) !== 0;
    if (staysPlain && !paints) return this;
    const ink = new Ink(element, this, paints);
    if (staysPlain) [ink.verdict, ink.plain] = ["legible", true];
    return ink;
  }

  ofPseudo(element: Element, style: CSSStyleDeclaration): Ink {
    return new Ink(element, this, true, style);
  }

  private get style(): CSSStyleDeclaration {
    return this.pseudoStyle ?? styleOf(this.element);
  }

  private get color(): Rgba {
    this.fill ??= parse(this.style.webkitTextFillColor);
    return this.fill;
  }

  /** Undefined for a picture, or if it is not known. */
  private get background(): Rgba | undefined {
    this.known ??= { background: this.paints ? this.painted() : this.outer?.background };
    return this.known.background;
  }

  private painted(): Rgba | undefined {
    const { style } = this;
    if (style.backgroundImage !== "none") return undefined;
    const own = parse(style.backgroundColor);
    const below = own[3] === 1 ? own : this.outer?.background;
    return below && over(own, below);
  }

  get backgroundColor(): string | undefined {
    return this.background && `rgb(${this.background.slice(0, 3).map(Math.round).join(", ")})`;
  }

  isPlain(): boolean {
    if (this.plain === undefined) {
      const [red, green, blue, alpha] = this.color;
      const behind = this.background;
      this.verdict ??= this.judge(this.style);
      this.plain =
        alpha === 1 &&
        Math.min(red, green, blue) < DARK &&
        behind !== undefined &&
        Math.min(behind[0], behind[1], behind[2]) >= PALE &&
        this.verdict === "legible";
    }
    return this.plain;
  }

  isLegible(source: Element | Text): boolean {
    this.verdict ??= this.judge(this.style);
    if (this.verdict !== "blends") return this.verdict === "legible";
    return hasBackdrop(source instanceof Element ? source : (flatParent(source) ?? this.element));
  }

  private judge(style: CSSStyleDeclaration): "legible" | "blends" | "illegible" {
    const { element, background } = this;
    const size = Number.parseFloat(style.fontSize);
    if (element instanceof SVGElement) {
      const filled =
        style.fill !== "none" && style.fill !== "rgba(0, 0, 0, 0)" && Number(style.fillOpacity) > 0.05;
      return size > 0 && (filled || style.stroke !== "none") ? "legible" : "illegible";
    }
    if (size < SMALLEST_LEGIBLE_PX) return "illegible";
    const { color } = this;
    const transparent = color[3] <= 0.05;
    if (!transparent) {
      const blends =
        background &&
        over(color, background).every(
          (channel, at) => Math.abs(channel - (background[at] ?? 0)) < NOTICEABLE,
        );
      if (!blends) return "legible";
    }
    const outlined = style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px";
    const showsBackground = (above: Element) => styleOf(above).backgroundClip.includes("text");
    if (outlined || (transparent && flatClosest(element, showsBackground))) return "legible";
    return transparent ? "illegible" : "blends";
  }
}

/** Whether something other than an ancestor's background may lie behind the element, as a hero's photo does. */
function hasBackdrop(element: Element): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  const isBehind = (other: Element, levels: number): boolean => {
    const box = other.getBoundingClientRect();
    const [middleX, middleY] = [x + width / 2, y + height / 2];
    const overlaps = box.left <= middleX && middleX < box.right && box.top <= middleY && middleY < box.bottom;
    if (overlaps && (matches(other, PAINTED) || hasPaint(styleOf(other)))) return true;
    if (levels === 0 || (!overlaps && box.height > 0)) return false;
    return nearby(other.firstElementChild, "nextElementSibling").some((child) => isBehind(child, levels - 1));
  };
  for (let inner: Element | null = element; inner; inner = flatParent(inner)) {
    for (const pseudo of ["::before", "::after"] as const) {
      const style = generatedBy(inner, pseudo)?.style;
      if (style && style.position !== "static" && hasPaint(style)) return true;
    }
    const style = styleOf(inner);
    if (style.mixBlendMode !== "normal" || style.boxShadow.includes("inset")) return true;
    if (alphaOf(style.backgroundColor) === 1) return false;
    const siblings = [
      ...nearby(inner.previousElementSibling, "previousElementSibling"),
      ...nearby(inner.nextElementSibling, "nextElementSibling"),
    ];
    if (siblings.some((sibling) => isBehind(sibling, 4))) return true;
  }
  return false;
}

function hasPaint(style: CSSStyleDeclaration): boolean {
  return style.backgroundImage !== "none" || alphaOf(style.backgroundColor) > 0.2;
}

function nearby(first: Element | null, step: "nextElementSibling" | "previousElementSibling"): Element[] {
  const found: Element[] = [];
  for (let next = first; next && found.length < 8; next = next[step]) found.push(next);
  return found;
}
