export type { Model } from "#core";
export type { CallOptions } from "./call-options.js";
export type { ToolResult } from "./recorded.js";
export {
  answerRequest,
  listRequests,
  showRequest,
  type AgentRequest,
  type AnswerOptions,
  type ShownRequest,
} from "./requests/manage.js";
export { checkSources, SOURCE_RULE, type SourceOptions } from "./sources/check.js";
export type { FilteredReply, FilterOptions } from "./sources/filter.js";
export type { SourceCheck } from "./sources/types.js";
export { cancelRequests } from "./supervisor/requests.js";
export { createSelfRepair, type SelfRepair, type SelfRepairOptions, type Tool } from "./toolkit.js";
export type { Confirm, ConfirmationRequest } from "./tools/definition.js";
