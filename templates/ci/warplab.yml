# Checks the assignment's exercises at each push. With no GPU, bandwidth is not measured.
name: warplab

on: [push, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: warplab-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Restore the compilers
        id: compilers
        uses: actions/cache/restore@v4
        with:
          path: ~/.cache/warplab
          key: warplab-${{ hashFiles('environment.yml') }}
      - name: Set up and build
        run: bash warplab doctor
      - name: Keep the compilers, even if a check fails
        if: steps.compilers.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/warplab
          key: ${{ steps.compilers.outputs.cache-primary-key }}
      - name: Check the exercises
        run: bash warplab check @lessons@ --device sim
