export { pathsNamedBy, programName, withoutWrappers, type ShellCommand } from "./command.js";
export { joinDirectory } from "./directories.js";
export { parseShell } from "./parse.js";
export { commandsThroughScripts, scriptNamesIn, scriptsRunBy } from "./package-scripts.js";
