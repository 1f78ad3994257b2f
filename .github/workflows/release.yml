name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, built: mcplab, asset: mcplab-linux-x64 }
          - { os: macos-15, built: mcplab, asset: mcplab-macos-arm64 }
          - { os: windows-2025, built: mcplab.exe, asset: mcplab-windows-x64.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      # The tests compare fixtures and docs byte by byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno task compile --strict
      - run: deno task test tests/e2e
        env:
          MCPLAB_BIN: ${{ github.workspace }}/dist/${{ matrix.built }}
      - run: mv "dist/${{ matrix.built }}" "dist/${{ matrix.asset }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.asset }}
          path: dist/${{ matrix.asset }}

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: |
          sha256sum mcplab-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" mcplab-* SHA256SUMS --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
