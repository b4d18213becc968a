/** Typed chains. The methods' types are generated from the operators' declarations in Rust. */
import type { Point } from "../types.js";
import type { Matrix, OperatorParameters } from "../wasm/vision-webgl2.js";

type Camel<Name> = Name extends `${infer Head}_${infer Tail}` ? `${Head}${Capitalize<Camel<Tail>>}` : Name;
type CamelKeys<Fields> = { [Name in keyof Fields as Camel<Name>]: Fields[Name] };
type Methods = {
  [Name in keyof OperatorParameters]: (parameters?: CamelKeys<OperatorParameters[Name]>) => Chain;
};

/** A rectangle, or the points of a polygon. */
export type FilterRegion = { x: number; y: number; width: number; height: number } | readonly Point[];

/** A chain as plain data. */
export interface Recipe {
  /** The operators, as the command line takes them. */
  readonly text: string;
  readonly region?: string;
}

/** Operators in order. It holds no GPU memory and never changes: each method gives a longer chain. */
export interface Chain extends Recipe, CamelKeys<Methods> {
  /** Confines the whole chain to a region, and leaves the rest of the picture as it is. */
  within(region: FilterRegion): Chain;
}

type Value = number | string | Matrix | undefined;

const toSnakeCase = (name: string) => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

function writeValue(value: Value): string {
  const text = Array.isArray(value) ? value.join(";") : String(value);
  return /^[^\s|"']+$/.test(text) ? text : `"${text.replaceAll('"', '""')}"`;
}

/** One step of a chain's text. */
export function writeStep(operator: string, parameters: Record<string, Value> = {}): string {
  if (typeof parameters !== "object") throw new TypeError(`${operator} takes an object of parameters.`);
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  const pairs = given.map(([name, value]) => `${toSnakeCase(name)}=${writeValue(value)}`);
  return [toSnakeCase(operator), ...pairs].join(" ");
}

function writeRegion(region: FilterRegion): string {
  return "width" in region ? [region.x, region.y, region.width, region.height].join() : region.join(";");
}

/** Promises and `JSON.stringify` look for these methods, which are not operators. */
const PROBED = ["then", "toJSON"];

function extend(recipe: Recipe): Chain {
  const within = (region: FilterRegion) => extend({ ...recipe, region: writeRegion(region) });
  const own = { region: undefined, ...recipe, within, toString: () => recipe.text };
  // Rust knows the operators and refuses other names, so no list of them is kept here.
  return new Proxy(own as unknown as Chain, {
    get(target, name) {
      if (name in target || typeof name === "symbol" || PROBED.includes(name))
        return Reflect.get(target, name);
      return (parameters?: Record<string, Value>) => {
        const steps = [recipe.text.trim(), writeStep(name, parameters)];
        return extend({ ...recipe, text: steps.filter(Boolean).join(" | ") });
      };
    },
  });
}

/** Starts a chain, empty or from text such as `"gray | gaussian sigma=2"`. */
export function chain(text = ""): Chain {
  return extend({ text });
}
