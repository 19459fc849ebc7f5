export { derive, HANDWRITTEN, type Derivation } from "./cache/derive.js";
export { Store } from "./cache/store.js";
export type { EntryPoint, MissingEntry } from "./entries/entry.js";
export { givenEntries } from "./entries/given.js";
export { inferEntries, type Entries } from "./entries/infer.js";
export { isManifest } from "./entries/manifests.js";
export { readFacts } from "./facts.js";
export { globMatcher } from "./globs.js";
export { BrokenManifest } from "./json.js";
export { isInstalled } from "./layout.js";
export {
  openPatchTrees,
  selectTrees,
  type PatchTrees,
  type TreeOptions,
  type TreeSelection,
} from "./open.js";
export { addTo, below, folderOf, isUnder, joinPath, nameOf } from "./paths.js";
export { readProject, readRoles, type Project } from "./project.js";
export { SPECIFIERS } from "./roles/ambiguous.js";
export * from "./roles/content-names.js";
export {
  exemptionByRole,
  filesAmongProduction,
  findExemptions,
  type ExemptionOptions,
} from "./roles/exemptions.js";
export { judgeOf } from "./roles/judge.js";
export { keepsTextMarkers, marksFolder } from "./roles/markers.js";
export {
  hasSourceFolder,
  isBuildScript,
  isFixture,
  isTestName,
  isToolConfig,
  roleByName,
} from "./roles/names.js";
export type { Role, RoleOf } from "./roles/role.js";
export { isToolFolder } from "./roles/tooling.js";
export { topFolderOf, type Exemption, type FileUsage } from "./roles/usage.js";
export type { Tree } from "./tree.js";
export { findGenerator, isVirtual, missingTarget, type Generator } from "./tools/generators.js";
export { findHost } from "./tools/hosts.js";
export { findListedModules, type ListedModule } from "./tools/listed.js";
export { isIgnoreFile, wouldBeTracked } from "./tools/ignored.js";
export { findToolUses, isScriptOrConfig, toolKindOf, type ToolUse } from "./tools/uses.js";
