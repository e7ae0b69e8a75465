# Builds the program for the three systems. For a tag such as v1.0, it attaches them to a draft release.
name: Binaries

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program that is built on an older glibc runs on more distributions.
          - { runner: ubuntu-22.04, name: linux-x86_64, program: ganas }
          - { runner: windows-latest, name: windows-x86_64, program: ganas.exe }
          - { runner: macos-latest, name: macos-arm64, program: ganas }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: ganas-${{ matrix.name }}
      PROGRAM: target/release/${{ matrix.program }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo build --locked --release --bin ganas
      - name: Play a map, and check the shipped files
        run: |
          "$PROGRAM" sim football --seconds 60
          "$PROGRAM" check maps brains curves
      # An artifact does not keep the permission to run a file, and tar does.
      - name: Pack
        run: |
          mkdir "$NAME"
          cp "$PROGRAM" LICENSE-MIT LICENSE-APACHE "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
