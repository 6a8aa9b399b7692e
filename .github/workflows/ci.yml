name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 20, cache: npm }
      # Puts micromamba on the path, which fetches actionlint.
      - uses: mamba-org/setup-micromamba@v2
      - run: npm run setup -- packages bundles types
      - run: npm run lint
      - run: npm run lint:imports
      - run: npm run lint:workflows
      - run: npm run format:check
      - run: npm run typecheck

  test:
    runs-on: ubuntu-24.04
    # The system on which the tests' driver, simulator and references are known. Set-up installs them as root.
    container:
      image: node:20-bookworm
      # Chromium needs more shared memory than Docker's 64 MB, and killed processes need an init to collect them.
      options: --init --shm-size 2g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # The package's tests clone the checkout, which belongs to another user.
      - run: git config --global --add safe.directory '*'
      - run: npm test
      - run: npm run test:asan
      - run: npm run format:native:check
      - if: failure()
        uses: actions/upload-artifact@v4
        with: { name: screenshots, path: test-results, if-no-files-found: ignore }

  installers:
    strategy:
      fail-fast: false
      matrix:
        # The Linux addon needs libraries as new as those it is built with, hence the older Ubuntu.
        os: [ubuntu-22.04, macos-15, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 20, cache: npm }
      - run: npm run package -- --installers
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: false
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          if-no-files-found: error
          path: |
            release/*.AppImage
            release/*.deb
            release/*.dmg
            release/*.exe
      - run: npm run test:quick
