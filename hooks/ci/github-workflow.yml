# Copy to .github/workflows/fitness-gate.yml, and fill in OWNER and COMMIT.
# A pull request can edit this file. docs/ci.md says how to prevent that.
name: fitness-gate

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  fitness-gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          # Scenarios and tests run the patch's code, which must find no token.
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      # The repository that holds fitness-gate's source, at a full commit id.
      - uses: OWNER/fitness-gate@COMMIT
