# Tests on all three systems. A tag such as v0.2.0 also makes a release, with a binary for each.
name: ci

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          # .ci/pins compares with the released commits.
          fetch-depth: 0
      - run: rustup default 1.95.0 && rustup component add clippy rustfmt
      - run: .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    env:
      HACKWOOD_REQUIRE_TOOLCHAINS: 1
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0
      - run: cargo test --locked --no-fail-fast --workspace --exclude hackwood-generator
      # These hold the pinned hashes. The generator's other tests need the sanitizers and a `python3`.
      - run: "cargo test --locked -p hackwood-generator --lib sample::"

  binary:
    if: github.ref_type == 'tag'
    needs: [linux, others]
    strategy:
      matrix:
        include:
          # An old glibc, so that the binary starts on most distributions.
          - { runner: ubuntu-22.04, name: linux-x86_64, file: hackwood }
          - { runner: macos-latest, name: macos-arm64, file: hackwood }
          - { runner: windows-latest, name: windows-x86_64, file: hackwood.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0
      - run: cargo build --locked --release
      - run: tar -czf hackwood-${{ matrix.name }}.tar.gz README.md docs examples -C target/release ${{ matrix.file }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: hackwood-${{ matrix.name }}.tar.gz

  release:
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
