/** A form in a dialog: its fields, a forecast of what it would do, and the API's answer. */

import { asRefusal, pause } from "../client/http.js";
import { openDialog } from "../page/dialog.js";
import { h, newId } from "../page/dom.js";
import { absolve, blame, grouped } from "./field.js";
import { objectField } from "./fields.js";
import { hintOf, without } from "./schema.js";

/** @import { Field, Scope } from "./field.js" */
/** @import { Schema } from "./schema.js" */

/**
 * @typedef {object} Presets Ways to fill several fields with one click. The first is chosen.
 * @property {string} legend
 * @property {{ label: string, values: Values }[]} choices
 */
/**
 * @typedef {object} Form
 * @property {string} title
 * @property {Schema} schema
 * @property {string} verb What its button says.
 * @property {(values: Values) => Promise<unknown>} submit
 * @property {Values} [values] What the fields start with.
 * @property {Values} [fixed] What is settled already, and gets no field.
 * @property {Presets} [presets]
 * @property {string[]} [front] The optional fields to show at once. The rest wait under "More".
 * @property {Partial<Scope>} [scope]
 * @property {(values: Values) => Promise<Node | null>} [forecast] Odds, or a preview.
 */

const TYPING_MS = 150;

/** @param {Form} form */
export function openForm(form) {
  const { fixed = {}, front } = form;
  const presets = presetsField(form.presets);
  const settled = () => ({ ...fixed, ...presets?.value() });
  const fields = objectField(
    {
      name: "",
      label: "",
      schema: without(form.schema, ...Object.keys(fixed)),
      required: true,
      initial: form.values,
      scope: { ...form.scope, sibling: (name) => settled()[name] },
    },
    (name) => (front ? !front.includes(name) : name === "id" || name === "dice"),
  );
  const values = () => ({ ...settled(), ...fields.value() });
  const forecast = h("div.forecast", { "aria-live": "polite" });
  const confirm = h("button.primary", { type: "submit" }, form.verb);
  let edits = 0;

  async function update(wait = TYPING_MS) {
    const edit = ++edits;
    fields.refresh?.();
    if (!form.forecast) return;
    forecast.ariaBusy = "true";
    await pause(wait);
    if (edit !== edits) return;
    const foreseen = await form.forecast(values()).catch((error) => {
      return h("p.hint", asRefusal(error).message.replaceAll("`", ""));
    });
    if (edit !== edits) return;
    const height = forecast.offsetHeight;
    forecast.replaceChildren(foreseen ?? "");
    // As it grows, it would cover the field that is being filled in.
    if (forecast.offsetHeight > height)
      fields.element.querySelector(":focus")?.scrollIntoView({ block: "nearest" });
    forecast.ariaBusy = null;
  }

  async function onsubmit(/** @type {Event} */ event) {
    event.preventDefault();
    if (confirm.ariaDisabled) return;
    confirm.ariaDisabled = "true";
    absolve(fields);
    try {
      await form.submit(values());
      dialog.close();
    } catch (error) {
      const refusal = asRefusal(error);
      blame(fields, refusal.field, refusal.message);
      if (refusal.status === 412) update(0);
    } finally {
      confirm.ariaDisabled = null;
    }
  }

  const hint = hintOf(form.schema);
  const dialog = openDialog(
    form.title,
    h(
      "form",
      { novalidate: true, onsubmit, oninput: () => update() },
      hint ? h("p.muted", hint) : null,
      presets?.element,
      fields.element,
      h("footer", forecast, confirm),
    ),
  );
  const blank = [...dialog.querySelectorAll("input, select, textarea")].find(
    (control) =>
      control.ariaRequired && !control.matches("select") && !Reflect.get(control, "value"),
  );
  (blank instanceof HTMLElement ? blank : confirm).focus();
  update(0);
}

/**
 * @param {Presets | undefined} presets
 * @returns {Field | undefined}
 */
function presetsField(presets) {
  if (!presets) return undefined;
  const name = newId();
  const radios = presets.choices.map(({ label, values }, index) => {
    const input = h("input", { type: "radio", name, checked: index === 0 });
    return { input, values, element: h("label.chip", input, label) };
  });
  const chips = radios.map(({ element }) => element);
  return {
    element: grouped(presets.legend, {}, h("div.row", chips)),
    value: () => radios.find(({ input }) => input.checked)?.values,
  };
}
