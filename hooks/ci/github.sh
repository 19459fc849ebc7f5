#!/usr/bin/env bash
# Reads a GitHub event for judge.sh. As the script of action.yml, it also installs the gate outside the workspace.
set -uo pipefail

finish() {
  local verdicts=(approve reject error review)
  echo "verdict=${verdicts[$1]:-error}" >>"$GITHUB_OUTPUT"
  exit "$1"
}

cannot_judge() {
  echo "::error title=fitness-gate::$1"
  finish 2
}

action=$(cd "${GITHUB_ACTION_PATH:-$(dirname "$0")/../..}" && pwd -P) || cannot_judge "The action's directory is missing."
cd "$GITHUB_WORKSPACE" || cannot_judge "The workspace is missing."
if [[ $action/ == "$(pwd -P)"/* ]]; then
  cannot_judge "The action is part of the tree that it would judge. Use it as OWNER/REPOSITORY@COMMIT."
fi

export GATE_FORMAT=github GATE_HEAD=$GITHUB_SHA GATE_BEFORE="" GATE_BIN
case $GITHUB_EVENT_NAME in
  pull_request | pull_request_target)
    if [[ $GITHUB_EVENT_NAME == *_target && ! ${GATE_ONLY:-} =~ ^((kernel|patch|orphans),?\ *)+$ ]]; then
      cannot_judge "This event holds the repository's secrets, so it must not run the patch. Set only: kernel,patch,orphans."
    fi
    # GITHUB_SHA is the forge's trial merge, which may be stale. The gate makes its own.
    GATE_HEAD=$GATE_PULL_HEAD
    ;;
  merge_group) ;;
  push)
    if [[ $GATE_PUSH_DELETED == true ]]; then
      cannot_judge "The push deletes a ref, so it has no commit. Skip the job when github.event.deleted is true."
    fi
    if [[ $GITHUB_REF == "refs/heads/$GATE_BRANCH" ]]; then
      GATE_BEFORE=$GATE_PUSH_BEFORE
      [[ -n $GATE_BEFORE ]] || cannot_judge "The event does not name the tip before the push."
    fi
    ;;
  *) cannot_judge "The action judges pull_request, merge_group and push events. This one has no patch." ;;
esac

# npm runs away from the workspace, whose .npmrc could name another registry.
if [[ -n ${GATE_PACKAGE:-} ]]; then
  prefix=$(mktemp -d "$RUNNER_TEMP/fitness-gate.XXXXXX") || cannot_judge "No temporary directory could be made."
  GATE_BIN=$prefix/node_modules/fitness-gate/packages/cli/dist/bin.js
  # npm 12 refuses a git URL or a tarball's URL without these.
  (cd "$prefix" && npm_config_allow_git=all npm_config_allow_remote=all \
    npm install --prefix . --no-audit --no-fund -- "$GATE_PACKAGE")
else
  GATE_BIN=$action/packages/cli/dist/bin.js
  [[ -f $GATE_BIN ]] || node "$action/scripts/build.mjs"
fi || cannot_judge "The gate could not be installed."
[[ -f $GATE_BIN ]] || cannot_judge "The package input does not name fitness-gate."

bash "$action/hooks/ci/judge.sh"
finish $?
