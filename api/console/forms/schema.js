/** The part of JSON Schema that commands use. */

/**
 * @typedef {object} Keywords
 * @property {string} [type]
 * @property {string} [title]
 * @property {string} [description]
 * @property {unknown} [default]
 * @property {(string | number)[]} [enum]
 * @property {Schema[]} [anyOf]
 * @property {string} [$ref]
 * @property {Record<string, Schema>} [$defs]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {Schema | boolean} [additionalProperties]
 * @property {Schema} [propertyNames]
 * @property {Schema} [items]
 * @property {number} [minItems]
 * @property {number} [maxItems]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {number} [maxLength]
 * @property {string} [pattern]
 * @property {boolean} [nullable] Set by `flatten`.
 */
/** @typedef {Keywords & { "x-names"?: string }} Schema */

/**
 * The same schema with its references followed, and "this or null" as `nullable`.
 * @param {Schema} schema
 * @param {Record<string, Schema>} [definitions]
 * @returns {Schema}
 */
export function flatten(schema, definitions = schema.$defs ?? {}) {
  const inner = (/** @type {Schema} */ each) => flatten(each, definitions);
  const { $ref, anyOf, $defs: _, ...flat } = schema;
  if ($ref) return inner({ ...definitions[$ref.replace(/.*\//, "")], ...flat });
  if (anyOf) {
    const members = anyOf.filter((each) => each.type !== "null");
    const rest = { ...flat, nullable: members.length < anyOf.length };
    const [only = {}, ...others] = members.map(inner);
    return others.length ? { ...rest, anyOf: [only, ...others] } : { ...only, ...rest };
  }
  const { properties, items, additionalProperties: values, propertyNames: names } = flat;
  if (properties) flat.properties = mapValues(properties, inner);
  if (items) flat.items = inner(items);
  if (typeof values === "object") flat.additionalProperties = inner(values);
  if (typeof values === "object" && names?.enum) {
    flat.properties = Object.fromEntries(names.enum.map((name) => [name, inner(values)]));
  }
  return flat;
}

/**
 * @param {Record<string, Schema>} properties
 * @param {(schema: Schema) => Schema} change
 */
const mapValues = (properties, change) =>
  Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, change(each)]));

/**
 * @param {Schema} schema
 * @param {string[]} names
 * @returns {Schema}
 */
export function without(schema, ...names) {
  const kept = Object.entries(schema.properties ?? {}).filter(([name]) => !names.includes(name));
  return { ...schema, properties: Object.fromEntries(kept) };
}

/**
 * A description as a line of help: its first paragraph, without Markdown's backticks.
 * @param {Schema} schema
 */
export const hintOf = ({ description = "" }) => description.split("\n\n")[0]?.replaceAll("`", "");
