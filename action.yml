name: fitness-gate
description: Judges a pull request, merge group or push. New code must be wired and run, and the kernel changes only under a signature.
branding:
  icon: shield
  color: green

inputs:
  branch:
    description: The protected branch.
    default: ${{ github.event.repository.default_branch }}
  only:
    description: Some of kernel,patch,orphans,reachability,tests,fitness. By default, all.
    default: ""
  package:
    description: What npm should install as the gate, such as a tarball's URL. By default, the action's own source is built.
    default: ""

outputs:
  verdict:
    description: approve, review, reject or error.
    value: ${{ steps.gate.outputs.verdict }}

runs:
  using: composite
  steps:
    - id: gate
      shell: bash
      # Values reach the script as variables, so that a branch's name is never read as shell code.
      env:
        GATE_BRANCH: ${{ inputs.branch }}
        GATE_ONLY: ${{ inputs.only }}
        GATE_PACKAGE: ${{ inputs.package }}
        GATE_PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        GATE_PUSH_BEFORE: ${{ github.event.before }}
        GATE_PUSH_DELETED: ${{ github.event.deleted }}
      run: bash "$GITHUB_ACTION_PATH/hooks/ci/github.sh"
