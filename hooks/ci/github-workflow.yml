# Copy to .github/workflows/fitness-gate.yml.
# A pull request can edit this file. docs/ci.md says how to prevent that.
# Require up-to-date branches or a merge queue, or a green check outlives a revoked key.
name: fitness-gate

# Each `branches` names the protected branch, as GATE_BRANCH does below. A request for any other does not merge into it.
on:
  pull_request:
    branches: [main]
    # `edited` is for a request that is moved here from another branch.
    types: [opened, synchronize, reopened, edited]
  merge_group:
    branches: [main]
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  fitness-gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # Without this, the patch's tests could reach the network, the runner's token and sudo.
      - name: Set up bubblewrap, which confines the patch's code
        run: |
          sudo apt-get update --quiet
          sudo apt-get install --quiet --yes bubblewrap
          # From 24.04 on, Ubuntu's AppArmor denies the user namespaces that bubblewrap needs.
          # This lifts the limit for the whole machine, which on a hosted runner ends with the job.
          sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
          # Fail here, rather than run the patch unconfined.
          bwrap --unshare-all --ro-bind / / true
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          # Scenarios and tests run the patch's code, which must find no token.
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Judge the patch with the protected branch's own copy of the gate
        # Values reach the script as variables, so that a branch's name is never read as shell code.
        env:
          GATE_BRANCH: main
          GATE_PULL_HEAD: ${{ github.event.pull_request.head.sha }}
          GATE_PUSH_BEFORE: ${{ github.event.before }}
          GATE_PUSH_DELETED: ${{ github.event.deleted }}
        run: |
          gate=$(mktemp -d "$RUNNER_TEMP/fitness-gate.XXXXXX")
          git cat-file blob "refs/remotes/origin/$GATE_BRANCH:.fitness-gate/fitness-gate.tgz" >"$gate/gate.tgz"
          # npm runs away from the workspace, whose .npmrc could name another registry.
          (cd "$gate" && npm install --prefix . --no-audit --no-fund ./gate.tgz)
          bash "$gate/node_modules/fitness-gate/hooks/ci/github.sh"
