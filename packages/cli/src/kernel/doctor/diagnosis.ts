/** The answer to one of `doctor`'s questions. A `problem` means that the gate does not hold here. */
export interface Diagnosis {
  name: "policy" | "tools" | "signers" | "kernel" | "leaks" | "hooks" | "server" | "keys";
  status: "ok" | "warning" | "problem";
  message: string;
  fix?: string;
  /** The files concerned. */
  files?: string[];
}
