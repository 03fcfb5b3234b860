declare const dagre: typeof import("@dagrejs/dagre");

// The picture, as picture.go writes and explains it.

interface Picture {
  title: string;
  compared: boolean;
  focus?: string[];
  groups: Group[];
  nodes: PictureNode[];
  arrows: Arrow[];
  rules: Rule[];
  notes: string[];
}

type Change = "opened" | "closed";

interface Tag {
  text: string;
  tone: Change | "open" | "unknown" | "plain";
}

interface Detail {
  label: string;
  text: string;
  state?: string;
}

interface Item {
  id: string;
  kind: string;
  name: string;
  note?: string;
  parent?: string;
  tags?: Tag[];
  details?: Detail[];
}

interface Group extends Item {
  kind: "cluster" | "namespace";
}

interface PictureNode extends Item {
  icon?: string;
  shared?: Tag[];
  open?: boolean;
  unknown?: boolean;
  change?: Change;
  covers?: string[];
}

interface Arrow {
  from: string;
  to: string;
  label: string;
  spans?: [number, number][];
  route?: boolean;
  quiet?: boolean;
  unknown?: string;
  change?: Change;
  rules?: number[];
}

interface Rule {
  side: string;
  title: string;
  details?: Detail[];
}

/** What the reader has chosen to see. */
interface Choices {
  folded: Set<string>;
  /** The namespaces to keep, with their neighbours. Empty keeps all. */
  focus: string[];
  quiet: boolean;
  changesOnly: boolean;
}

/** One drawn line, which stands for several arrows where a namespace is folded. */
interface Line {
  id: string;
  from: string;
  to: string;
  label: string;
  route: boolean;
  unknown: boolean;
  change?: Change;
  /** Indexes into Picture.arrows. */
  arrows: number[];
}

/** The part of a picture that some choices leave. */
interface View {
  groups: Group[];
  nodes: PictureNode[];
  lines: Line[];
  /** Too many lines to lay out or to read all at once. */
  crowded: boolean;
  /** The lines that change or are unknown are few enough to stand out in a crowd. */
  fewMarked: boolean;
}

interface Point {
  x: number;
  y: number;
}

interface Size {
  width: number;
  height: number;
}

interface Box extends Point, Size {}

/** The path of a line, its tip, the direction in which it arrives, and the place of its label. */
interface Course {
  path: string;
  tip: Point;
  angle: number;
  label: Point;
}

/** A column of a layered drawing, with the IDs of the cards in it that have lines. */
interface Layer {
  left: number;
  right: number;
  cards: string[];
}

/** A layered drawing in the making. A way holds the height at which a line passes each layer. */
interface Draft extends Size {
  downwards: boolean;
  /** The boxes that are groups. */
  frames: Set<string>;
  boxes: Map<string, Box>;
  layers: Layer[];
  ways: { line: Line; lanes: { layer: Layer; y: number }[] }[];
}

interface Layout extends Size {
  boxes: Map<string, Box>;
  courses: Map<string, Course>;
}

/** An SVG element. A child that is a string is text, never markup. */
interface Shape {
  tag: string;
  attributes: Record<string, string>;
  children: (Shape | string)[];
}
