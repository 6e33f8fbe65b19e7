// The console is checked against types that are generated from the OpenAPI document.
import type { components } from "openapi";

declare global {
  type Api = components["schemas"];
  type Page<T> = { items: T[]; next: string | number | null };
  /** What a form holds, or an item of a view that is known only by its schema. */
  // biome-ignore lint/suspicious/noExplicitAny: its shape is not known until run time.
  type Values = Record<string, any>;
}
