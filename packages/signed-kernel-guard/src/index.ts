export { judgeKernel, type Grant, type KernelJudgement, type KernelVerdict } from "./guard.js";
export { kernelMatcher, type KernelMatcher } from "./kernel/paths.js";
export { pinnedBase } from "./pin.js";
export { findSshKeygen, signDetached, verifyDetached, type Verification } from "./ssh/keygen.js";
export { parseSigners, restriction, type Signer } from "./ssh/signers.js";
export { parsePublicKey, type PublicKey } from "./ssh/wire.js";
