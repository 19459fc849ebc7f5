import type { Convention } from "./convention.js";

export const nodeConfig: Convention = {
  name: "node-config",
  docs: "https://github.com/node-config/node-config/wiki/Configuration-Files",
  dependencies: ["config"],
  files: ["config/*"],
};
