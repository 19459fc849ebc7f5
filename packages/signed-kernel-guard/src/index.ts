export { APPROVAL_NAMESPACE } from "./approval-file.js";
export { filesConcerned } from "./clearance.js";
export { forbidsSymlink } from "./facts/violations.js";
export { judgeKernel, type Grant, type KernelJudgement, type KernelVerdict } from "./guard.js";
export { valueAt } from "./kernel/json-values.js";
export { joinMatchers, kernelMatcher, type KernelMatcher } from "./kernel/paths.js";
export { pinnedBase } from "./pin.js";
export { proposeApproval, readBlobs, signProposal, type Proposal } from "./proposal.js";
export { describeShortfall, unmeetable, type Shortfall } from "./signing.js";
export {
  findSshKeygen,
  signDetached,
  verifyDetached,
  type SignOptions,
  type Verification,
} from "./ssh/keygen.js";
export { agentKeys, unlockedKey } from "./ssh/local-keys.js";
export { parseSigners, restriction, type Signer } from "./ssh/signers.js";
export { parsePrivateKeyHeader, parsePublicKey, type PublicKey } from "./ssh/wire.js";
export { verify, type HistoryVerdict, type VerifyOptions } from "./verify.js";
