/** The fields of a schema, with those of its objects and of the objects in its lists. */
import { type Shape, shapeOf } from "../schema/shape.ts";
import { type Parameter, parametersOf } from "./signature.ts";

const DEEPEST = 8;
/** A deeper level is opened only while all of it fits. The top level is always whole. */
const MOST_FIELDS = 80;

export interface Field extends Parameter {
  shape: Shape;
  children: Field[];
}

/** The object that a value of this shape is, or holds in its lists. */
function objectIn(shape: Shape, root: unknown): Shape {
  let inner = shape;
  for (let depth = 0; depth < DEEPEST && inner.properties.size === 0 && inner.items; depth++) {
    inner = shapeOf(inner.items, root);
  }
  return inner;
}

/** `isWhole` is false if there are deeper fields. A type that holds itself is opened once. */
export function fieldsOf(root: unknown): { fields: Field[]; isWhole: boolean } {
  const fieldsIn = (shape: Shape, above: unknown[]): { field: Field; above: unknown[] }[] => {
    const object = objectIn(shape, root);
    const schemas = [...object.properties.values()];
    if (schemas.every((schema) => typeof schema === "object" && above.includes(schema))) return [];
    const lineage = above.concat(schemas);
    return parametersOf(root, object).map((parameter, index) => ({
      field: { ...parameter, shape: shapeOf(schemas[index], root), children: [] },
      above: lineage,
    }));
  };
  let level = fieldsIn(shapeOf(root), []);
  const fields = level.map(({ field }) => field);
  for (let depth = 1, count = level.length; level.length > 0; depth++) {
    const below: (typeof level)[] = [];
    for (const { field, above } of level) {
      const children = fieldsIn(field.shape, above);
      count += children.length;
      if (children.length > 0 && (count > MOST_FIELDS || depth === DEEPEST)) {
        return { fields, isWhole: false };
      }
      below.push(children);
    }
    level.forEach(({ field }, index) => field.children = below[index]!.map((one) => one.field));
    level = below.flat();
  }
  return { fields, isWhole: true };
}
