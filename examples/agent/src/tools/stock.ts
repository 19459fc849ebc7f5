import { readCatalogue } from "./catalogue.js";
import type { Tool } from "./registry.js";

export const stockTool: Tool = {
  name: "stock",
  description: "Everything that the shop sells",
  run: () => `We sell ${[...readCatalogue().keys()].join(", ")}.`,
};
